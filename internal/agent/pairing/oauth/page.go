package oauth

import (
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"html/template"
	"net/http"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle template.CSS

	pageTemplate = template.Must(template.New("page").Parse(pageSource))
	styleDigest  = sha256.Sum256([]byte(pageStyle))
	// The page runs no script, loads nothing, and can't be framed.
	pagePolicy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleDigest[:]) +
		"'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// The steps that the page can show.
const (
	stepAsk      = "ask"
	stepWait     = "wait"
	stepApproved = "approved"
	stepFailed   = "failed"
)

// A page is what the person in the browser sees.
type page struct {
	Say   *words
	Style template.CSS
	Step  string

	Client, Place, Warning string
	Code, Check            string
	Problem, Detail        string

	// Next is where the form, the button or the wait leads. It may have an app's
	// own scheme, so it must be our own address or have passed parseRedirect.
	Next          template.URL
	OtherLanguage string
}

// about returns a page that says who asks, and where the access would go.
func about(asked request, step string, say *words) page {
	p := page{Say: say, Step: step, Client: asked.client.Name, Place: asked.redirect.place()}
	if asked.redirect.isLoopback() {
		p.Warning = say.Loopback
	} else if !asked.redirect.isFamiliar() {
		p.Warning = say.Unfamiliar
	}
	return p
}

func (p page) show(w http.ResponseWriter, status int) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("X-Frame-Options", "DENY")
	// With no-referrer, the form would be sent with "Origin: null", which is refused.
	header.Set("Referrer-Policy", "same-origin")
	if p.Step == stepWait || p.Step == stepApproved {
		// The browser goes on showing this page until the next has an answer.
		header.Set("Refresh", "1; url="+string(p.Next))
	}
	w.WriteHeader(status)
	p.Style = pageStyle
	_ = pageTemplate.Execute(w, p) // it fails only if the browser has left
}
