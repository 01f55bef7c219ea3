package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"unicode/utf8"

	"wamcp/domain/whatsapp/sandbox"
)

var costAnswers = flag.String("cost-answers", "", "a file for the answers of the everyday jobs, whose tokens interop/tokens.test.js counts")

// costedJob is what a model reads to do a job.
type costedJob struct {
	Name    string   `json:"name"`
	Answers []string `json:"answers"`
	// Texts is set if Budget is for each line of the transcripts, beyond its text.
	Texts []string `json:"texts,omitempty"`
	// Budget is in tokens. A job with none is there for comparison.
	Budget int `json:"budget,omitempty"`
}

func rawOf(pages []result) []string {
	return fieldOfEach(pages, func(r result) string { return r.raw })
}

func TestEverydayJobsAreCheap(t *testing.T) {
	account := newBusyShop()
	polls := map[int][]string{}
	for _, voters := range []int{10, 60, 140} {
		polls[voters] = account.addPoll(fmt.Sprint("Pintar a fachada", voters, "?"), voters)
	}
	w := newWorld(t, sandbox.Options{}, account.lines...)
	c := w.link()
	var jobs []costedJob
	// read does a job in both formats, which must hold the same messages in the same order.
	read := func(tool, fields, period string, want, maxCalls int) (inLines, inRows, said []string) {
		t.Helper()
		format := `{` + fields + `, "period": %s, "format": %s, "limit": %s, "cursor": %s}`
		rows, lines := c.pages(tool, format, period, "rows", 500), c.pages(tool, format, period, "lines", nil)
		var ids []string
		for _, page := range rows {
			ids, said = append(ids, messageIDs(page)...), append(said, texts(page.Messages)...)
		}
		w.equal("messages for "+fields, len(ids), want)
		w.equal("the lines are the rows", slices.Equal(w.idsOfLines(lines...), ids), true)
		w.equal("the coverage of the walk", lines[len(lines)-1].Coverage.verdict(), "complete period_covered")
		if len(lines) > maxCalls {
			t.Errorf("%s takes %d calls", fields, len(lines))
		}
		return rawOf(lines), rawOf(rows), said
	}

	lines, rows, said := read("find", `"kind": "direct"`, account.days(0, 6), weekDirect, 2)
	jobs = append(jobs, costedJob{"a week's orders", lines, nil, 12_000}, costedJob{"the same in rows", rows, nil, 0},
		costedJob{"a plain line across direct chats", lines, said, 20})
	lines, _, said = read("find", `"types": ["text"]`, account.days(0, 3), account.plainUntil(4), 3)
	jobs = append(jobs, costedJob{"a plain line across direct chats and a group", lines, said, 20})
	const group = `"selector": "condomínio", "order": "oldest"`
	lines, rows, _ = read("get_messages", group, account.days(5, 6), account.weekend, 1)
	jobs = append(jobs, costedJob{fmt.Sprintf("a weekend of the group, %d messages", account.weekend), lines, nil, 6_000}, costedJob{"the same in rows", rows, nil, 0})
	lines, _, said = read("get_messages", group, account.days(0, 4), weekMessages-weekDirect-account.weekend, 2)
	jobs = append(jobs, costedJob{"a plain line in one chat", lines, said, 20})

	for voters, want := range polls {
		found := c.call("get_messages", `{"selector": "condomínio", "types": ["poll"], "query": %s, "format": "lines"}`, fmt.Sprint("fachada", voters))
		poll := c.call("get_message", byMessage, w.idsOfLines(found)[0])
		got := w.turnoutIn(poll)
		w.equal("who did not vote", fmt.Sprint(slices.Sorted(slices.Values(got.NotVoted))), fmt.Sprint(slices.Sorted(slices.Values(want))))
		w.equal("who did", len(got.Options[0].Voters)+len(got.Options[1].Voters), voters)
		jobs = append(jobs, costedJob{fmt.Sprintf("who did not vote, of whom there are %d", len(want)), []string{found.raw, poll.raw}, nil, 3_000})
	}

	for _, job := range jobs {
		characters := 0
		for _, answer := range job.Answers {
			characters += utf8.RuneCountInString(answer)
		}
		if job.Texts == nil {
			t.Logf("%s: %d tokens, at three characters each", job.Name, characters/3)
			w.equal(job.Name+" is within its budget", job.Budget == 0 || characters/3 <= job.Budget, true)
		}
	}
	if *costAnswers != "" {
		encoded, err := json.Marshal(jobs)
		w.ok(err)
		w.ok(os.WriteFile(*costAnswers, encoded, 0o600))
	}
}
