package gateway

import (
	"os"
	"strings"

	"arenabridge/internal/platform/settings"
)

func secretName(model settings.Model) string { return "model/" + strings.ToLower(model.Alias) }

// SaveKey keeps a model's key in the OS keyring.
func (g *Gateway) SaveKey(model settings.Model, key string) error {
	key, err := tidyKey(model, key)
	if err != nil {
		return err
	}
	defer g.keys.Delete(secretName(model))
	return g.config.Secrets.Set(secretName(model), key)
}

// CopyKey gives a model the key that it had in the keyring under its earlier alias.
func (g *Gateway) CopyKey(from, to settings.Model) error {
	if secretName(from) == secretName(to) {
		return nil
	}
	key, err := g.key(from)
	if err != nil {
		return err
	}
	return g.SaveKey(to, key)
}

// DeleteKey takes a model's key out of the keyring, if it has one there.
func (g *Gateway) DeleteKey(model settings.Model) error {
	if !model.Keyring {
		return nil
	}
	defer g.keys.Delete(secretName(model))
	return g.config.Secrets.Delete(secretName(model))
}

// CheckVariable says what is wrong with the variable that a model names, if it names one.
func CheckVariable(model settings.Model) error {
	_, err := keyFromEnv(model)
	return err
}

// key returns a model's key, or "" if it needs none.
func (g *Gateway) key(model settings.Model) (string, error) {
	if !model.Keyring {
		return keyFromEnv(model)
	}
	if known, ok := g.keys.Load(secretName(model)); ok {
		return known.(string), nil
	}
	key, err := g.config.Secrets.Get(secretName(model))
	if err == nil {
		g.keys.Store(secretName(model), key)
	}
	return key, err
}

func keyFromEnv(model settings.Model) (string, error) {
	if model.KeyEnv == "" {
		return "", nil
	}
	key, err := tidyKey(model, os.Getenv(model.KeyEnv))
	if err == nil && key == "" {
		err = errKeyUnset.With("variable", model.KeyEnv).With("alias", model.Alias)
	}
	return key, err
}

// tidyKey drops what a file or the clipboard adds around a key.
func tidyKey(model settings.Model, key string) (string, error) {
	key = strings.Trim(key, "\ufeff \t\r\n")
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errKeyForm.With("alias", model.Alias)
	}
	return key, nil
}
