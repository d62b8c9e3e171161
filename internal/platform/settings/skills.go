package settings

// Skills says where there are skills besides the installed ones.
type Skills struct {
	Mounts []string `json:"mounts,omitempty"` // full paths of folders, which are only read
}
