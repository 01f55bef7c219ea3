package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"time"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // for image.DecodeConfig
	"golang.org/x/sync/semaphore"

	"wamcp/domain"
	"wamcp/media/mp4"
	"wamcp/media/picture/heic"
)

const (
	maxBytes  = 200 << 20
	maxPixels = 50_000_000
	// maxSide is JPEG's own limit. A decoder's work for each row makes a longer, thin image costly.
	maxSide = 65_535
	// heicTimeout is several times what the largest photo takes.
	heicTimeout = 2 * time.Minute
)

// describe returns the size of a page as it is decoded, and the EXIF orientation that then has to be undone.
func (f File) describe(ctx context.Context, number int) (size image.Point, turn int, err error) {
	if f.format == heicFormat {
		// libheif turns the photo as its boxes say. Its EXIF data only repeats that.
		err = f.withHEIC(ctx, func(_ context.Context, photo *heic.Photo) error {
			size = photo.Size
			return nil
		})
		return size, asStored, f.explain(err)
	}
	page, turn := f.page(number)
	var config image.Config
	if f.format == tiffFormat {
		config, err = tiff.DecodeConfig(page) // image.DecodeConfig would have it copy the file up to the directory
	} else {
		config, _, err = image.DecodeConfig(page)
	}
	return image.Pt(config.Width, config.Height), turn, f.explain(err)
}

// page returns a file that starts with the page, and its orientation.
func (f File) page(number int) (io.Reader, int) {
	if f.format == tiffFormat {
		if pages := tiffPages(f.content); number <= len(pages) {
			return pages[number-1].asFirst(), pages[number-1].orientation()
		}
	}
	return bytes.NewReader(f.content), orientation(f.content)
}

// decode returns a page of the size that describe gave, unless that is too large.
func (f File) decode(ctx context.Context, number int, size image.Point) (stored image.Image, oneOfMany bool, err error) {
	if max(size.X, size.Y) > maxSide || int64(size.X)*int64(size.Y) > maxPixels {
		return nil, false, tooLarge("the picture has %d by %d pixels, and the limits are %d megapixels and %d a side",
			size.X, size.Y, maxPixels/1_000_000, maxSide)
	}
	if min(size.X, size.Y) <= 0 {
		return nil, false, f.explain(errMalformed)
	}
	switch f.format {
	case heicFormat:
		oneOfMany = mp4.DescribeStills(f.content).Several
		stored, err = f.decodeHEIC(ctx)
	case webpFormat:
		stored, oneOfMany, err = decodeWebP(f.content, size)
	case gifFormat:
		stored, oneOfMany, err = decodeGIF(f.content, size)
	case tiffFormat:
		page, _ := f.page(number)
		stored, err = tiff.Decode(page)
	default:
		oneOfMany = f.format == pngFormat && pngChunk(f.content[len(pngStart):], "acTL") != nil
		stored, _, err = image.Decode(bytes.NewReader(f.content))
	}
	return stored, oneOfMany, f.explain(err)
}

// decodingHEIC lets one photo be decoded at a time, since the largest takes about 1 GiB.
var decodingHEIC = semaphore.NewWeighted(1)

func (f File) decodeHEIC(ctx context.Context) (stored image.Image, err error) {
	if err := decodingHEIC.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer decodingHEIC.Release(1)
	err = f.withHEIC(ctx, func(ctx context.Context, photo *heic.Photo) (err error) {
		stored, err = photo.Decode(ctx)
		return err
	})
	return stored, err
}

func (f File) withHEIC(ctx context.Context, use func(context.Context, *heic.Photo) error) error {
	ctx, cancel := context.WithTimeout(ctx, heicTimeout)
	defer cancel()
	photo, err := heic.Open(ctx, f.content)
	if err != nil {
		return err
	}
	defer photo.Close()
	return use(ctx, photo)
}

var errMalformed = errors.New("malformed")

// explain turns a decoder's error, if there is one, into one that names the cause.
func (f File) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return tooLarge("the %s picture took too long to decode", f.format)
	case isCutShort(err):
		return f.errCutShort()
	case errors.Is(err, heic.ErrRefused):
		return unreadable("the HEIC picture is damaged, or uses a feature that wamcp does not read")
	case errors.As(err, new(jpeg.UnsupportedError)), errors.As(err, new(png.UnsupportedError)),
		errors.As(err, new(tiff.UnsupportedError)), errors.Is(err, bmp.ErrUnsupported):
		return unreadable("the picture is a kind of %s that wamcp does not read (%v)", f.format, err)
	}
	return unreadable("the %s picture is damaged", f.format)
}

// isCutShort reports whether a decoder ran out of data. Most of them say so only in words.
func isCutShort(err error) bool {
	text := err.Error()
	return strings.HasSuffix(text, "EOF") || strings.Contains(text, ": short ") || strings.Contains(text, "not enough")
}

func (f File) errCutShort() error {
	return unreadable("the %s picture is damaged: its file is cut short", f.format)
}

func unreadable(format string, args ...any) error {
	return domain.Errorf(domain.MediaUnavailable, format, args...).WithHint("Open it on the phone.")
}

func tooLarge(format string, args ...any) error {
	return domain.Errorf(domain.TooLarge, format, args...).WithHint("Open it on the phone.")
}
