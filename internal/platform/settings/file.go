package settings

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// WriteFile replaces a small file in the state folder, readable by the user
// alone. A crash leaves the old content or the new, never a part.
func WriteFile(path string, data []byte) error {
	if err := MakePrivateDir(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	// Windows refuses while a reader, often a virus scanner, has either file open. This waits for it.
	return robustio.Rename(file.Name(), path)
}
