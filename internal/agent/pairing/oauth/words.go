package oauth

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/fault"
)

// words are all that the page says, in one language.
type words struct {
	Language, OtherLanguage, OtherLanguageName string

	Title, NameLabel, PlaceLabel, Unfamiliar, Loopback     string
	AskHeading, CodeLabel, CodeHelp, Continue, Reassurance string
	WaitHeading, WaitHelp, Waiting, CheckNow               string
	ApprovedHeading, ApprovedHelp, Return                  string
	FailedHeading, BadRequest, NotApproved, Stale          string
	CodeUnknown, CodeExpired, CodeSpent, TooManyAttempts   string
}

var english = &words{
	Language: "en", OtherLanguage: "zh-Hans", OtherLanguageName: "简体中文",

	Title:      "Connect to ArenaBridge",
	NameLabel:  "Calls itself",
	PlaceLabel: "Access goes to",
	Unfamiliar: "ArenaBridge does not know this address, and an app can call itself anything. " +
		"Go on only if you started this yourself, and the address belongs to the app you meant.",
	Loopback: "This address is a program on this computer, and ArenaBridge cannot tell which. " +
		"Go on only if you have just started this from an app that you trust.",

	AskHeading:  "An app asks to work on your project",
	CodeLabel:   "Pairing code",
	CodeHelp:    "ArenaBridge shows it after you press Connect. It works once, for 30 minutes.",
	Continue:    "Continue",
	Reassurance: "Nothing is shared until you approve in ArenaBridge. If you did not start this, close this page.",

	WaitHeading: "Approve in ArenaBridge",
	WaitHelp:    "Open Pending there, and approve the request only if it shows these digits.",
	Waiting:     "Waiting for your decision.",
	CheckNow:    "Check now",

	ApprovedHeading: "Approved",
	ApprovedHelp:    "Your browser may ask before it opens the app. After that you can close this page.",
	Return:          "Return to",

	FailedHeading: "Not connected",
	BadRequest:    "The app sent a request that ArenaBridge cannot accept. Remove the connector from the app, and add it again.",
	NotApproved:   "The request was denied, or it ended before it was approved. To try again, start from the app with a new code.",
	Stale:         "This request has been finished or has expired. To connect again, start from the app.",

	CodeUnknown:     "That code is wrong, or was revoked. Check it for typing errors.",
	CodeExpired:     "That code has expired. Get a new one from ArenaBridge.",
	CodeSpent:       "That code has been used. Get a new one from ArenaBridge, and if you did not use this one, deny or revoke its request there.",
	TooManyAttempts: "That code was refused, like many before it. Copy the code from ArenaBridge and try again.",
}

var chinese = &words{
	Language: "zh-Hans", OtherLanguage: "en", OtherLanguageName: "English",

	Title:      "连接到 ArenaBridge",
	NameLabel:  "应用自称",
	PlaceLabel: "授权交给",
	Unfamiliar: "ArenaBridge 不认识这个地址，而应用的名称可以随意填写。请确认此操作是你本人发起的，且该地址确实属于你要连接的应用。",
	Loopback:   "这个地址指向本机上的某个程序，ArenaBridge 无法判断是哪一个。请确认此操作是你刚刚从可信的应用中发起的。",

	AskHeading:  "有应用请求访问你的项目",
	CodeLabel:   "配对码",
	CodeHelp:    "在 ArenaBridge 中点击“连接”后即可看到。配对码只能使用一次，30 分钟内有效。",
	Continue:    "继续",
	Reassurance: "在你于 ArenaBridge 中批准之前，不会共享任何内容。如果这不是你发起的，请关闭此页面。",

	WaitHeading: "请在 ArenaBridge 中批准",
	WaitHelp:    "打开“待处理”，确认请求上显示的是以下核对数字，再批准。",
	Waiting:     "正在等待你的决定。",
	CheckNow:    "立即检查",

	ApprovedHeading: "已批准",
	ApprovedHelp:    "浏览器可能会先询问是否打开该应用。之后即可关闭此页面。",
	Return:          "返回",

	FailedHeading: "未能连接",
	BadRequest:    "ArenaBridge 无法接受该应用发来的请求。请在应用中删除此连接器，然后重新添加。",
	NotApproved:   "请求已被拒绝，或在批准前已结束。如需重试，请使用新的配对码从应用中重新发起。",
	Stale:         "此请求已完成或已过期。如需再次连接，请从应用中重新发起。",

	CodeUnknown:     "配对码有误或已被撤销，请检查是否输错。",
	CodeExpired:     "配对码已过期，请在 ArenaBridge 中获取新的配对码。",
	CodeSpent:       "配对码已被使用，请在 ArenaBridge 中获取新的配对码。如果不是你本人使用的，请在那里拒绝或撤销相应的请求。",
	TooManyAttempts: "配对码无效，且错误次数过多。请从 ArenaBridge 复制配对码后重试。",
}

// languageParam is OpenID Connect's name for the language that a client wants.
const languageParam = "ui_locales"

// wordsFor picks the language that the request names, or else the browser's.
func wordsFor(r *http.Request) *words {
	wanted, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	named, _, _ := strings.Cut(r.URL.Query().Get(languageParam), " ")
	for _, tag := range slices.Insert(wanted, 0, language.Make(named)) {
		switch base, _, _ := tag.Raw(); base.String() {
		case "zh":
			return chinese
		case "en":
			return english
		}
	}
	return english
}

// explain words the refusal of a pairing code for the person who typed it.
func (say *words) explain(err error) string {
	switch {
	case errors.Is(err, access.ErrCodeUnknown):
		return say.CodeUnknown
	case errors.Is(err, access.ErrCodeExpired):
		return say.CodeExpired
	case errors.Is(err, access.ErrCodeSpent):
		return say.CodeSpent
	case errors.Is(err, pairing.ErrTooManyFailures):
		return say.TooManyAttempts
	}
	return fault.From(err).Error()
}
