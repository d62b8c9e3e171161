// Package convert is the child process in which package document has files
// converted. Only the program's entry point imports it, as its libraries are large.
package convert

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/document"
)

// RunChild answers requests until its input ends. A PDF request without Data
// only loads the PDF engine, whose compiled form is kept in cacheDir.
func RunChild(in io.Reader, out io.Writer, cacheDir string) error {
	debug.SetMemoryLimit(document.MaxMemory * 15 / 16)
	go watchMemory()
	requests, replies, engine := gob.NewDecoder(in), gob.NewEncoder(out), &pdfEngine{cacheDir: cacheDir}
	for {
		var request document.Request
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		content, err := convert(request, engine)
		reply := document.Reply{Content: content}
		if err != nil {
			refusal, ours := errors.AsType[*fault.Error](err)
			if !ours {
				refusal = request.Damaged(err)
			}
			reply = document.Reply{Code: refusal.Code, Message: refusal.Message, Hint: refusal.Hint}
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
}

func convert(request document.Request, engine *pdfEngine) (document.Content, error) {
	switch request.Kind {
	case document.Image:
		return readImage(request)
	case document.PDF:
		return engine.read(request)
	}
	file, err := openOffice(request)
	switch {
	case err != nil:
		return document.Content{}, err
	case request.Kind == document.Word:
		return readWord(file)
	case request.Kind == document.Slides:
		return readSlides(file, request)
	}
	return readSheets(file, request)
}

// watchMemory ends the process once it holds too much. A limit set by the
// system would count the address space that Go merely reserves.
func watchMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(25 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > document.MaxMemory {
			os.Exit(document.ExitMemory)
		}
	}
}

// choose returns the numbers, from 1, that the request's Pages name among count.
func choose(request document.Request, count int, unit string) (numbers []int, err error) {
	spec := strings.NewReplacer(" ", "", "–", "-", "，", ",").Replace(request.Pages)
	if spec == "" {
		spec = "1-"
	}
	chosen := map[int]bool{}
	for part := range strings.SplitSeq(spec, ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last := first
		if isRange && to == "" {
			last = max(count, first)
		} else if isRange && err == nil {
			last, err = strconv.Atoi(to)
		}
		if err != nil || first < 1 || last < first {
			return nil, fault.Newf(fault.Invalid, "pages is %.50q, which names no %ss.", request.Pages, unit).Hintf(`Write "2", "1-3" or "1,4-", counting from 1.`)
		}
		if first > count && request.Pages != "" {
			return nil, fault.Newf(fault.Invalid, "%s has no %s %d: it has %d.", request.Name, unit, first, count).Hintf("Give smaller numbers in pages.")
		}
		for n := first; n <= min(last, count); n++ {
			if !chosen[n] {
				chosen[n], numbers = true, append(numbers, n)
			}
		}
	}
	return numbers, nil
}

// goOn tells how to ask for the numbers that were left out.
func goOn(numbers []int) string {
	var ranges []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "-" + strconv.Itoa(numbers[last])
		}
		ranges, first = append(ranges, part), last+1
	}
	return fmt.Sprintf("Go on with pages %q.", strings.Join(ranges, ","))
}

func encrypted(request document.Request) error {
	return fault.Newf(fault.Invalid, "%s is encrypted: it opens only with a password.", request.Name).Hintf("Ask the operator for a copy without one.")
}
