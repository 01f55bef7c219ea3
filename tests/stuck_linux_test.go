package tests

import (
	"syscall"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestASuspendedOwnerIsNamedAndItsEndIsTheFix(t *testing.T) {
	w, owner := withCast(t, daily(bia, 1)...)
	c := w.serve()
	w.ok(owner.cmd.Process.Signal(syscall.SIGSTOP))
	w.contains("the hint", w.awaitState(c, "offline holder_stuck").Hint, "Resume or end it")
	w.deliver(sandbox.Message{Chat: bia, Text: "na espera"})
	read := c.call("get_messages", `{"selector": "Bia"}`)
	w.equal("a read", read.Messages[0].Text+" "+read.Coverage.verdict(), "dia 1 partial offline")
	w.equal("the doctor", w.diagnosis("connection").Status, "fail")

	owner.kill()
	c.settle()
	w.equal("messages", c.said("Bia"), "dia 1|na espera")
}
