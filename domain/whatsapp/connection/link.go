package connection

import (
	"cmp"
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp"
)

// ErrLinked refuses to link a profile that is linked.
var ErrLinked = errors.New("this profile is already linked")

// Link pairs the profile with an account, by QR code or by a code to type.
// Call it before [Connection.Start], which then finds this process the owner.
func (c *Connection) Link(ctx context.Context, guide domain.Pairing) error {
	if err := c.takeLock(ctx); err != nil {
		return err
	}
	me, err := archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).Me)
	if err != nil {
		return err
	}
	device, err := c.openDevice(ctx)
	if err != nil {
		return c.explainKeys(ctx, err)
	}
	if identity, err := device.Identity(ctx); identity != nil || err != nil {
		device.Close()
		return c.explainKeys(ctx, cmp.Or(err, ErrLinked))
	}
	// Other processes see the key store appear, and must not take it for a link.
	unlinked := domain.State{Connection: domain.Unlinked}
	if err = c.Archive.SetState(ctx, unlinked); err == nil {
		err = device.Pair(ctx, guide, sameAccount(me.Phone))
	}
	// An interrupt must not undo a pairing that the phone has completed.
	ctx = context.WithoutCancel(ctx)
	identity, readErr := device.Identity(ctx)
	readErr = errors.Join(readErr, device.Close())
	switch {
	case readErr != nil:
		return errors.Join(err, readErr)
	case identity != nil:
		return c.recordLink(ctx, identity)
	case domain.LinkCauseOf(err) == domain.LinkPasskey:
		unlinked.Problem = domain.NeedsPasskey
	}
	return errors.Join(err, sqlite.Remove(c.Profile.Keys()), c.Archive.SetState(ctx, unlinked))
}

// explainKeys gives what is wrong with the keys, if anything is, in place of err.
func (c *Connection) explainKeys(ctx context.Context, err error) error {
	if sqlite.CannotWrite(err) {
		return err
	}
	return cmp.Or(c.CheckKeys(ctx), err)
}

// recordLink makes the profile the live one of a linked device.
func (c *Connection) recordLink(ctx context.Context, identity *whatsapp.Identity) error {
	if err := c.checkIdentity(ctx, identity); err != nil {
		return err
	}
	if err := c.Archive.Link(ctx, identity.Account, identity.Device, time.Now()); err != nil {
		return err
	}
	return c.Profile.ClearBackupMarker()
}

// takeLock waits briefly for an owner that is on its way out.
func (c *Connection) takeLock(ctx context.Context) error {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); {
		if held, err := c.lock.TryLock(); held || err != nil {
			return err
		}
		if report, err := reportOp.call(ctx, c, none{}); err == nil && report.Connection != domain.LoggedOut && report.Connection != domain.Unlinked {
			return ErrLinked
		}
		if !sleep(ctx, statePoll) {
			return ctx.Err()
		}
	}
	if report, err := c.Report(ctx); err == nil && report.Problem == domain.HolderUnreachable {
		return report.Err()
	}
	return domain.Errorf(domain.Forbidden, "another process is linking this profile").WithHint("Finish or stop the other `wamcp auth`.")
}

var unlinkOp = define("unlink", func(ctx context.Context, o *owner, _ none) (told bool, err error) {
	if session, err := o.online(); err == nil {
		asking, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		told = session.Logout(asking) == nil
	}
	unlinked := domain.State{Connection: domain.Unlinked}
	o.setState(unlinked)
	defer o.resign(errUnlinked)
	return told, o.Archive.SetState(ctx, unlinked)
})

// Unlink deletes the keys and keeps the archive. It reports whether WhatsApp could be told;
// if not, the phone goes on listing the device. Call it instead of [Connection.Start].
func (c *Connection) Unlink(ctx context.Context) (told bool, err error) {
	if !c.hasKeys() {
		return false, domain.State{Connection: domain.Unlinked}.Err()
	}
	c.Start()
	defer func() {
		c.stop()
		c.running.Wait()
		c.started.Store(false)
		c.trouble.Store(nil) // it was with the old keys
	}()
	if _, err := c.Await(ctx, queryTimeout); err != nil {
		return false, err
	}
	if told, err = unlinkOp.call(ctx, c, none{}); err != nil && !errors.Is(err, errNoOwner) {
		return false, err
	}
	c.stop()
	c.running.Wait()
	// The keys are still there if they were too damaged for any process to become their owner.
	if err := c.takeLock(ctx); err != nil {
		return told, err
	}
	return told, errors.Join(sqlite.Remove(c.Profile.Keys()), c.Archive.SetState(ctx, domain.State{Connection: domain.Unlinked}), c.lock.Unlock())
}
