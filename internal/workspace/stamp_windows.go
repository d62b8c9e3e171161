package workspace

import (
	"os"

	"golang.org/x/sys/windows"
)

// folderStamp gives none, so that folders are always listed. FAT and some cloud drives
// leave a folder's times alone when its entries change, and asking takes as many calls as listing.
func folderStamp(*os.File) (Stamp, bool) { return Stamp{}, false }

func stampsFolders(*os.File) bool { return false }

// stampsWrites opens the file again for a moment, without sharing it with
// writers. Windows refuses that while it is open or mapped for writing.
func stampsWrites(file handle) bool {
	again, err := openSharing(file, "", windows.FILE_READ_DATA, windows.FILE_NON_DIRECTORY_FILE, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE)
	return err == nil && again.Close() == nil
}
