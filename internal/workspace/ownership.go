package workspace

// An Ownership is a file's owner and extended attributes, kept so that a
// deleted file can come back with them. Windows has none: there a restored
// file takes its folder's access list.
type Ownership struct {
	User       int               `json:"uid"`
	Group      int               `json:"gid"`
	Attributes map[string][]byte `json:"attributes,omitempty"`
}
