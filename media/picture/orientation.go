package picture

import "image"

const (
	// exifSearchBytes is how far into a file [Load] looks for its EXIF data.
	exifSearchBytes = 256 << 10
	orientationTag  = 0x0112
	asStored        = 1
)

// orientation is the EXIF orientation of a file that starts with head, from 1 to 8.
func orientation(head []byte) int {
	if value, _ := tiffTag(exif(head), orientationTag); value >= 1 && value <= 8 {
		return int(value)
	}
	return asStored
}

// upright undoes an orientation. Each is some of: mirror the columns, mirror the rows, swap the two.
func upright(stored *image.RGBA, orientation int) *image.RGBA {
	if orientation == asStored {
		return stored
	}
	mirrorX := orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8
	mirrorY := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	size := stored.Bounds().Size()
	swapped := func(p image.Point) image.Point {
		if orientation >= 5 {
			return image.Pt(p.Y, p.X)
		}
		return p
	}
	turned := image.NewRGBA(image.Rectangle{Max: swapped(size)})
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = size.X - 1 - x
			}
			if mirrorY {
				to.Y = size.Y - 1 - y
			}
			to = swapped(to)
			turned.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return turned
}
