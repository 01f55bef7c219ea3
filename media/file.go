package media

import (
	"image"
	"os"

	"wamcp/domain"
	"wamcp/media/picture"
)

// File is an attachment on disk.
type File struct {
	MessageID domain.MessageID `json:"message_id"`
	Path      string           `json:"path"`
	Mime      string           `json:"mime"`
	Bytes     int64            `json:"bytes"`
	SHA256    string           `json:"sha256"`
	// Name is the sender's name for the file.
	Name string `json:"name,omitempty"`
}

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

// PictureSize returns the width and height of the image in f, the right way up.
func (f File) PictureSize() (image.Point, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return image.Point{}, err
	}
	defer file.Close()
	return picture.Size(file)
}
