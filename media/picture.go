package media

import (
	"os"

	"wamcp/media/picture"
)

// Picture returns the image in f as a JPEG, the right way up and no longer than side pixels either way.
func (f File) Picture(side int) ([]byte, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	image, err := picture.Load(file, side)
	if err != nil {
		return nil, err
	}
	return picture.JPEG(image)
}
