// Command empty is a Wails window with nothing in it: the yardstick for ours.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte("<!doctype html><html><head></head><body></body></html>")}}
	err := wails.Run(&options.App{Title: "Empty", Width: 1360, Height: 860, AssetServer: &assetserver.Options{Assets: page}})
	if err != nil {
		log.Fatal(err)
	}
}
