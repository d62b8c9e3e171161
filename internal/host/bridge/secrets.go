package bridge

import (
	"context"
	"reflect"
	"time"

	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace/mask"
)

const (
	surveyLimit = time.Minute
	// surveyFresh is how long a survey's findings are given again before the folder is looked through anew.
	surveyFresh = 30 * time.Second
	maxHolders  = 500
)

// A Survey tells which of the workspace's files hold secrets.
type Survey struct {
	Running bool          `json:"running"` // Files are then the last survey's, if there was one
	Partial bool          `json:"partial"` // the folder is too large to look through, or to list all of its findings
	Files   []mask.Holder `json:"files"`
}

// A survey is the latest look through the workspace. The bridge's lock guards it.
type survey struct {
	Survey
	ended  time.Time
	cancel context.CancelFunc
}

// Survey returns at once with what is known, and starts a look in the background if that is old.
func (b *Bridge) Survey() Survey {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.survey
	if last != nil && (last.Running || time.Since(last.ended) < surveyFresh) {
		return last.Survey
	}
	ctx, cancel := context.WithTimeout(context.Background(), surveyLimit)
	next := &survey{Running: true, Files: []mask.Holder{}, cancel: cancel}
	if b.survey = next; last != nil {
		next.Files = last.Files
	}
	go func() {
		defer b.config.Changes.Publish(notify.Files)
		defer cancel()
		files, err := b.Mask.Survey(ctx)
		b.mu.Lock()
		defer b.mu.Unlock()
		next.Survey = Survey{Partial: err != nil || len(files) > maxHolders, Files: append([]mask.Holder{}, files[:min(len(files), maxHolders)]...)}
		next.ended = time.Now()
	}()
	return next.Survey
}

// dropSurvey ends a survey and forgets it. The caller holds the bridge's lock.
func (b *Bridge) dropSurvey() {
	if b.survey != nil {
		b.survey.cancel()
		b.survey = nil
	}
}

// applyProtected has the mask start afresh if what is secret or exempt has changed.
func (b *Bridge) applyProtected() {
	protected := b.config.Settings.Get().Protected
	b.mu.Lock()
	defer b.mu.Unlock()
	if !reflect.DeepEqual(protected, b.protected) {
		b.protected = protected
		b.Mask.Reset(protected.NotSecret)
		b.dropSurvey()
	}
}
