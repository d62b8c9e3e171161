package settings

// SecretVariables returns the names of the environment variables that hold the
// models' keys. No child process may be given them.
func (s Settings) SecretVariables() []string {
	var names []string
	for _, model := range s.Gateway.Models {
		if model.KeyEnv != "" {
			names = append(names, model.KeyEnv)
		}
	}
	return names
}
