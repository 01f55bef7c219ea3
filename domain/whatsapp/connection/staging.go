package connection

import (
	"context"
	"os"

	"wamcp/domain"
)

type upload struct {
	File domain.OutgoingFile
	Path string
}

var uploadOp = define("upload", func(ctx context.Context, l *leader, u upload) (domain.Upload, error) {
	session, err := l.online()
	if err != nil {
		return domain.Upload{}, err
	}
	content, err := os.Open(u.Path)
	if err != nil {
		return domain.Upload{}, err
	}
	defer content.Close()
	return session.Upload(ctx, u.File, content)
})

// Upload gives WhatsApp the file at path, which must have file's hash. It reaches no recipient.
func (c *Connection) Upload(ctx context.Context, file domain.OutgoingFile, path string) (domain.Upload, error) {
	return uploadOp.whenReady(ctx, c, upload{file, path})
}

var chatStateOp = define("chat_state", func(ctx context.Context, l *leader, _ none) (none, error) {
	session, err := l.online()
	if err != nil {
		return none{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return none{}, session.CatchUpChatState(ctx)
})

// CatchUpChatState readies the connection for a mute or a deletion. It changes nothing at WhatsApp.
func (c *Connection) CatchUpChatState(ctx context.Context) error {
	_, err := chatStateOp.whenReady(ctx, c, none{})
	return err
}

var channelOp = define("channel", func(ctx context.Context, l *leader, code string) (domain.Address, error) {
	session, err := l.online()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	address, batch, err := session.Channel(ctx, code)
	if err != nil {
		return "", err
	}
	return address, l.store(ctx, session, batch)
})

// Channel asks WhatsApp for the channel that an invitation's code leads to, which the archive then knows.
func (c *Connection) Channel(ctx context.Context, code string) (domain.Address, error) {
	return channelOp.whenReady(ctx, c, code)
}
