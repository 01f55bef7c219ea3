package livecheck

import (
	"context"
	"regexp"
	"time"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

func (c *checker) sendToGroup(ctx context.Context) Check {
	action, check := c.send(ctx, string(c.group))
	c.toGroup = action.ID
	return check
}

func (c *checker) sendToSelf(ctx context.Context) Check {
	me, err := archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).Me)
	if err != nil {
		return broken("reading the archive", err)
	}
	action, check := c.send(ctx, me.Phone)
	c.toSelf = action.MessageID
	return check
}

// send prepares and confirms one text. --send counts as the confirmation, but never as an approval.
func (c *checker) send(ctx context.Context, to string) (actions.Action, Check) {
	if !c.opts.Send {
		return actions.Action{}, skipped("it needs --send")
	}
	prepared, err := c.Ledger.Prepare(ctx, actions.Draft{Selector: to, Text: "wamcp doctor --live " + time.Now().Format(time.TimeOnly)})
	if err != nil {
		return prepared, unsent(err)
	}
	// Whatever was not sent must not stay for an assistant to confirm.
	defer c.Ledger.Cancel(context.WithoutCancel(ctx), prepared.ID) //nolint:errcheck // it expires otherwise
	if prepared.NeedsApproval && (c.opts.Approve == nil || c.opts.Approve(ctx, prepared.ID) != nil) {
		return prepared, unapproved
	}
	// Wait out the limits on sending, which refuse an action before anything goes out.
	var action actions.Action
	_, _ = await(ctx, time.Second, func() (bool, error) {
		action, err = c.Ledger.Confirm(ctx, prepared.ID, prepared.ConfirmationPhrase)
		return !domain.HasCode(err, domain.RateLimited), nil
	})
	switch {
	case err != nil:
		return action, unsent(err)
	case action.Status == actions.AwaitingApproval, action.Status == actions.Cancelled:
		return action, unapproved
	case action.Status != actions.Sent:
		return action, failed("the outcome is %s%s", action.Status, refusalCode(action.Reason)).
			withFix("Look at the chat on the phone before you send again. `wamcp actions list` has the action.")
	}
	return action, passed("WhatsApp acknowledged the message under the ID that wamcp chose")
}

var unapproved = skipped("not sent: it needs your approval, and did not get it").withFix("Run the check in a terminal, and answer its question.")

func unsent(err error) Check {
	switch {
	case domain.HasCode(err, domain.Forbidden):
		return skipped("not sent: the profile's rules forbid it").withFix("See read_only, read_allow and send_allow in `wamcp config get`.")
	case domain.HasCode(err, domain.RateLimited):
		return skipped("not sent: the limits on sending held it back").withFix("Run the check again later.")
	}
	return broken("nothing was sent: preparing or confirming", err)
}

var errorCode = regexp.MustCompile(`\b(?:error|code) ([45]\d\d)\b`)

// refusalCode keeps, of the reason why a send failed, only WhatsApp's code.
func refusalCode(reason string) string {
	if match := errorCode.FindStringSubmatch(reason); match != nil {
		return ", with WhatsApp's code " + match[1]
	}
	return ""
}

func (c *checker) groupReceipt(ctx context.Context) Check {
	return c.receipt(ctx, "another member's phone", func() (bool, error) {
		action, err := c.Ledger.Get(ctx, c.toGroup)
		return action.Delivery == domain.Delivered || action.Delivery == domain.Read, err
	})
}

func (c *checker) selfReceipt(ctx context.Context) Check {
	return c.receipt(ctx, "your phone", func() (reached bool, err error) {
		err = c.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
			reached, err = r.ReachedOwnDevice(c.toSelf)
			return err
		})
		return reached, err
	})
}

// receipt waits for a phone to confirm a message, for as long as it would wait for history.
func (c *checker) receipt(ctx context.Context, whose string, came func() (bool, error)) Check {
	rules, err := c.Gate.Policy(ctx)
	if err != nil {
		return broken("reading the settings", err)
	}
	waiting, cancel := context.WithTimeout(ctx, rules.BackfillTimeout)
	defer cancel()
	switch confirmed, err := await(waiting, pollInterval, came); {
	case err != nil:
		return broken("looking for the receipt", err)
	case !confirmed:
		return failed("%s did not confirm the message", whose).withFix("See that the phone is online, and whether it shows the message.")
	}
	return passed("%s confirmed the message", whose)
}
