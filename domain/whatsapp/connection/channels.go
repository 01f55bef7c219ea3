package connection

import "context"

var channelsOp = define("channels", func(ctx context.Context, l *leader, _ none) (none, error) {
	session, err := l.online()
	if err != nil {
		return none{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout/2)
	defer cancel()
	return none{}, session.LoadChannels(ctx)
})

// LoadChannels has the archive learn of followed channels in which it has seen no post.
func (c *Connection) LoadChannels(ctx context.Context) error {
	_, err := channelsOp.whenReady(ctx, c, none{})
	return err
}
