// Package chats has the screens on which the owner reads and searches chats. They send nothing, mark nothing as read,
// and do not count as shown to an assistant.
package chats

import (
	"context"
	_ "embed"
	"net/url"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/policy"
	"wamcp/domain/service/history"
	"wamcp/domain/service/query"
	"wamcp/media"
)

var (
	//go:embed parts.html
	parts page.Template
	//go:embed chats.css
	style string
	//go:embed chats.js
	script string
)

// The routes of the screens.
const (
	listRoute     = "chats"
	chatRoute     = "chat"
	activityRoute = "chat-activity"
)

type screens struct {
	policies  *policy.Source
	query     *query.Service
	library   *media.Library
	batches   *media.Batches
	backfills *history.Backfills
	jobs      *jobs.Runner
	fetches   fetches
}

// Mount adds its screens to the site.
func Mount(site *local.Site, owner *app.App) {
	s := &screens{
		policies: owner.Policies, query: owner.Query, library: owner.Media, batches: owner.Batches, backfills: owner.Backfills, jobs: owner.Jobs,
		fetches: fetches{library: owner.Media, run: site.Go},
	}
	site.Style(style)
	site.Script(script)
	site.Show(listRoute, s.showList)
	site.Show(chatRoute, s.showChat)
	site.Show(activityRoute, s.showActivity)
	site.Show("chat-end", s.showEnd)
	site.Show("chat-file", s.serveFile)
	site.Show("chat-picture", s.servePicture)
	site.Show("chat-fetch", s.showFetch)
	site.Act("chat-transcribe", s.transcribe)
	site.Show("chat-transcript", s.showTranscript)
	site.Act("chat-ask-phone", s.askPhone)
	site.Show("chat-asking", s.showAsking)
}

// stored is the context of a screen's reads, which never wait for WhatsApp.
func stored(r *local.Request) context.Context { return history.AsStored(r.Context()) }

// address is a route with arguments, given as name, value, name, value. It leaves out the empty ones.
func address(route string, arguments ...string) string {
	values := url.Values{}
	for i := 0; i < len(arguments); i += 2 {
		if arguments[i+1] != "" {
			values.Set(arguments[i], arguments[i+1])
		}
	}
	if len(values) == 0 {
		return route
	}
	return route + "?" + values.Encode()
}

// base is what every screen's templates can use.
type base struct {
	r     *local.Request
	rules policy.Policy
	// route and arguments make the screen's address, without what follows a job.
	route     string
	arguments url.Values

	// Period is the field's, and Asking the request to the phone that the address names, if any.
	Period periodField
	Asking *asking
}

// periodField is a period in words, and how it was read.
type periodField struct {
	Typed string
	domain.Period
	Problem error
}

func (s *screens) newBase(r *local.Request, route string) (b base, err error) {
	b = base{r: r, route: route, arguments: r.URL.Query()}
	if b.rules, err = s.policies.For(r.Context()); err != nil {
		return b, err
	}
	b.Period.Typed = b.arguments.Get("period")
	b.Period.Period, b.Period.Problem = b.rules.Period(b.Period.Typed, r.Now)
	if job := b.arguments.Get(askedArgument); job != "" {
		b.Asking = s.askingOf(r, domain.JobID(job))
	}
	b.arguments.Del(askedArgument)
	b.arguments.Del(transcriptArgument)
	return b, nil
}

// IsRestricted reports whether the owner's own rule keeps some chats out.
func (b base) IsRestricted() bool { return !b.rules.Readable.IsAll() }
