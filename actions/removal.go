package actions

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// remove freezes the set of messages that the action takes out of the archive, and counts them in the preview.
// Whatever arrives after the preview stays.
func (p *plan) remove(set archive.Pruning) error {
	path, err := p.freeze(func(w io.Writer) error { return json.NewEncoder(w).Encode(set.Refs) })
	if err != nil {
		return err
	}
	if len(set.Refs) > 0 {
		p.say("Saem do arquivo local: %d mensagem(ns), %d com anexo, de %s a %s", "Leaving the local archive: %d message(s), %d with a file, from %s to %s",
			len(set.Refs), set.Files, p.when(set.Oldest), p.when(set.Newest))
	}
	p.warn(p.record.isLocal(), "Não há como desfazer. Backups, e cópias de exportações salvas fora do perfil, ficam como estão.",
		"This cannot be undone. Backups, and copies of exports that were saved outside the profile, keep what they hold.")
	p.warn(!p.record.isLocal(), "Não há como desfazer. As exportações já feitas ficam como estão.", "This cannot be undone. Exports already made keep what they hold.")
	p.record.Removes, _, err = hashFile(path)
	return err
}

// removeAll empties the bound chat, on the phone as far as the newest message that the archive has.
func (p *plan) removeAll(act domain.Act) error {
	var set archive.Pruning
	err := p.read(func(r *archive.Reader) (err error) {
		set, err = r.Pruning(archive.Filter{Chat: p.to.ID})
		return err
	})
	if err != nil {
		return err
	}
	if set.Last.ID == "" {
		return invalid("the archive holds no message of that chat that WhatsApp knows, so nothing shows how far to go").
			WithHint("Use the phone. Kind purge_local removes imported messages from the archive.")
	}
	set.Last.Time = set.Newest // notices and calls may follow it
	p.act(act, set.Last)
	p.say("No celular também saem as mais antigas, que o arquivo pode não ter, e as favoritas", "The phone also loses older ones that the archive may lack, and starred ones")
	return p.remove(set)
}

// frozenRemoval reads back the set that the preview counted.
func (l *Ledger) frozenRemoval(r *record) (refs []int64, err error) {
	file, err := l.openFrozen(r.ID, r.Removes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = json.NewDecoder(file).Decode(&refs)
	return refs, err
}

// applyDeletion takes out of the archive the messages that WhatsApp has agreed to delete, all of them or none,
// and then their files and the ledger's copies. It does nothing for an action that deletes nothing.
func (l *Ledger) applyDeletion(ctx context.Context, r *record, refs []int64) error {
	if r.Removes != nil {
		if err := l.cfg.Archive.Prune(ctx, r.ID, refs); err != nil {
			return err
		}
	} else if r.Message.Act != domain.ActRevoke {
		return nil
	}
	if err := errors.Join(l.sweepFiles(ctx), l.ClearLost(ctx)); err != nil {
		r.warn("Os anexos e as prévias das mensagens ainda não puderam ser apagados: %s", "The messages' files and previews could not be removed yet: %s",
			domain.AsError(err).Message)
	}
	return nil
}

// sweepFiles deletes the attachments that no message has any more.
func (l *Ledger) sweepFiles(ctx context.Context) error {
	return l.cfg.Archive.SweepFiles(ctx, l.cfg.Profile.RemoveMedia)
}
