package oauth

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"time"

	"arenabridge/internal/platform/httpguard"
)

// longPoll is how long the browser's request is held for a decision.
const longPoll = 15 * time.Second

// authorize asks for the pairing code, and takes it when the form comes back.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	say, query := wordsFor(r), r.URL.Query()
	asked, refused := s.parseRequest(query)
	if refused != nil {
		// Anyone can register an address, so only a known one is sent an error
		// unasked. Otherwise this would be an open redirect.
		if to := asked.redirect; to.URL != nil && asked.document == nil && (to.isFamiliar() || to.isLoopback()) {
			http.Redirect(w, r, s.answer(asked, refused.values()), http.StatusSeeOther)
		} else {
			page{Say: say, Step: stepFailed, Problem: say.BadRequest, Detail: refused.Description}.show(w, http.StatusBadRequest)
		}
		return
	}

	form, status := about(asked, stepAsk, say), http.StatusOK
	form.Next = template.URL(authorizePath + "?" + query.Encode())
	query.Set(languageParam, say.OtherLanguage)
	form.OtherLanguage = authorizePath + "?" + query.Encode()
	if r.Method == http.MethodPost {
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		form.Code = r.PostFormValue("pairing_code")
		begun, err := s.begin(r.Context(), asked, form.Code)
		if err == nil {
			// No redirect here: a browser holds all that follow a form to form-action.
			showWaiting(w, begun, say)
			return
		}
		if refused, ok := errors.AsType[*refusal](err); ok {
			page{Say: say, Step: stepFailed, Problem: say.BadRequest, Detail: refused.Description}.show(w, http.StatusBadRequest)
			return
		}
		form.Problem, status = say.explain(err), httpguard.StatusOf(err)
	}
	form.show(w, status)
}

func showWaiting(w http.ResponseWriter, f *flow, say *words) {
	waiting := about(f.request, stepWait, say)
	waiting.Check = f.pairing.Check
	waiting.Next = template.URL(waitPath + "?" + url.Values{"ticket": {f.ticket}, languageParam: {say.Language}}.Encode())
	waiting.show(w, http.StatusOK)
}

// wait sends the browser back to the client once the operator has approved.
func (s *Server) wait(w http.ResponseWriter, r *http.Request) {
	say := wordsFor(r)
	f := s.awaited(r.URL.Query().Get("ticket"))
	if f == nil {
		page{Say: say, Step: stepFailed, Problem: say.Stale}.show(w, http.StatusNotFound)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), longPoll)
	defer cancel()
	grant, err := s.config.Pairing.Await(ctx, f.pairing.PairID)
	if err != nil {
		denied := about(f.request, stepFailed, say)
		denied.Problem = say.NotApproved
		denied.Next = template.URL(s.answer(f.request, refuse("access_denied", "The pairing was not approved.").values()))
		denied.show(w, http.StatusForbidden)
		return
	} else if grant == nil {
		showWaiting(w, f, say)
		return
	}
	back := s.answer(f.request, url.Values{"code": {s.approve(f, grant)}})
	if f.redirect.isWeb() {
		http.Redirect(w, r, back, http.StatusSeeOther)
		return
	}
	// An app's scheme leaves the tab as it is, and may need a click to open.
	approved := about(f.request, stepApproved, say)
	approved.Next = template.URL(back)
	approved.show(w, http.StatusOK)
}
