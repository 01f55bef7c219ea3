package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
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
	// O200k takes the place of Budget in that tokenizer's count, where that is much the higher.
	O200k int `json:"o200k,omitempty"`
	// inRows is what the job cost in rows when its budget was set. The account must come within 6% of that, or it is another job.
	inRows int
}

// tokens counts three characters as one.
func (job costedJob) tokens() int { return utf8.RuneCountInString(strings.Join(job.Answers, "")) / 3 }

func rawOf(pages []result) []string {
	return fieldOfEach(pages, func(r result) string { return r.raw })
}

func TestEverydayJobsAreCheap(t *testing.T) {
	account := newBusyShop()
	polls := map[int][]string{}
	for _, voters := range []int{10, 35, 150, 200, 280} {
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

	lines, _, said := read("find", `"kind": "direct"`, account.days(0, 6), weekDirect, 2)
	_, rows, _ := read("find", `"scope": "messages"`, account.days(0, 6), weekMessages, 4)
	jobs = append(jobs, costedJob{Name: "a week's orders", Answers: lines, Budget: 12_000},
		costedJob{Name: "the whole week in rows", Answers: rows, inRows: 62_000},
		costedJob{Name: "a plain line across direct chats", Answers: lines, Texts: said, Budget: 20})
	lines, _, said = read("find", `"types": ["text"]`, account.days(0, 3), account.plainUntil(4), 3)
	jobs = append(jobs, costedJob{Name: "a plain line across direct chats and a group", Answers: lines, Texts: said, Budget: 20})
	const group = `"selector": "condomínio", "order": "oldest"`
	lines, rows, _ = read("get_messages", group, account.days(5, 6), account.weekend, 2)
	jobs = append(jobs, costedJob{Name: fmt.Sprintf("a weekend of the group, %d messages", account.weekend), Answers: lines, Budget: 6_000, O200k: 7_100},
		costedJob{Name: "the weekend in rows", Answers: rows, inRows: 21_000})
	lines, rows, _ = read("get_messages", group, account.days(-9, -8), account.terseWeekend, 2)
	jobs = append(jobs, costedJob{Name: fmt.Sprintf("a weekend of shorter messages, %d of them", account.terseWeekend), Answers: lines, Budget: 6_200, O200k: 7_300},
		costedJob{Name: "that weekend in rows", Answers: rows, inRows: 21_000})
	lines, _, said = read("get_messages", group, account.days(0, 4), weekMessages-weekDirect-account.weekend, 1)
	jobs = append(jobs, costedJob{Name: "a plain line in one chat", Answers: lines, Texts: said, Budget: 20})

	const findPoll = `{"selector": "condomínio", "types": ["poll"], "query": %s, "format": %s}`
	members := rawOf(c.pages("get_chat_info", `{"selector": "condomínio", "limit": 500, "cursor": %s}`))
	jobs = append(jobs, costedJob{Name: "the members, and a poll of 150 votes in rows", Answers: append(members, c.call("get_messages", findPoll, "fachada150", "rows").raw), inRows: 14_000})
	for voters, want := range polls {
		found := c.call("get_messages", findPoll, fmt.Sprint("fachada", voters), "lines")
		id := w.idsOfLines(found)[0]
		poll, alone := c.call("get_message", byMessage, id), c.call("get_message", `{"message_id": %s, "context": 0}`, id)
		got := w.turnoutIn(poll)
		w.equal("who did not vote", fmt.Sprint(slices.Sorted(slices.Values(got.NotVoted))), fmt.Sprint(slices.Sorted(slices.Values(want))))
		w.equal("who did", len(got.Options[0].Voters)+len(got.Options[1].Voters), voters)
		w.equal("voters keep their IDs while the budget allows", got.Options[0].Voters[0].ID != "", voters <= 35)
		name, budget := fmt.Sprintf("who did not vote, when %d did", voters), 3_000
		jobs = append(jobs, costedJob{Name: name, Answers: []string{found.raw, alone.raw}, Budget: budget})
		if voters > 150 {
			budget = 3_400
		}
		jobs = append(jobs, costedJob{Name: name + ", with the default context", Answers: []string{found.raw, poll.raw}, Budget: budget})
	}

	for _, job := range jobs {
		if tokens := job.tokens(); job.Texts == nil {
			t.Logf("%s: %d tokens, at three characters each", job.Name, tokens)
			w.equal(job.Name+" is within its budget", job.Budget == 0 || tokens <= job.Budget, true)
			w.equal(job.Name+" is the job that was measured", job.inRows == 0 || max(tokens-job.inRows, job.inRows-tokens) <= job.inRows*6/100, true)
		}
	}
	if *costAnswers != "" {
		encoded, err := json.Marshal(jobs)
		w.ok(err)
		w.ok(os.WriteFile(*costAnswers, encoded, 0o600))
	}
}
