package settings

// A Server is another MCP server whose tools agents may call. It has a Command or a URL.
//
// In URL, Env and Headers, ${NAME} stands for an environment variable, and
// ${keyring:ID} for a secret in the OS keyring.
type Server struct {
	Tier string `json:"tier"` // code or exec

	Command []string          `json:"command,omitempty"`
	Cwd     string            `json:"cwd,omitempty"` // "" is the home folder
	Env     map[string]string `json:"env,omitempty"`

	URL     string            `json:"url,omitempty"`
	SSE     bool              `json:"sse,omitzero"` // it speaks the older HTTP+SSE transport
	Headers map[string]string `json:"headers,omitempty"`

	// These map a tool's name to the digest of its description and schema, as
	// they were when the operator chose. A choice holds only while that matches.
	ReadOnly    map[string]string `json:"read_only,omitempty"`
	AlwaysAllow map[string]string `json:"always_allow,omitempty"`
}
