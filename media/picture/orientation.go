package picture

import (
	"image"
	"image/color"
)

const (
	orientationTag = 0x0112
	asStored       = 1
)

// orientation is the EXIF orientation of a JPEG, PNG or WebP, from 1 to 8.
func orientation(file []byte) int { return firstDirectory(exif(file)).orientation() }

func (d directory) orientation() int {
	if value, _ := d.tag(orientationTag); value >= 1 && value <= 8 {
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
	turned := image.NewRGBA(image.Rectangle{Max: swapped(size, orientation)})
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = size.X - 1 - x
			}
			if mirrorY {
				to.Y = size.Y - 1 - y
			}
			to = swapped(to, orientation)
			turned.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return turned
}

// swapped exchanges X and Y if an orientation does.
func swapped(p image.Point, orientation int) image.Point {
	if orientation >= 5 {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// Turn returns a picture turned clockwise by 0 to 3 quarters.
func Turn(picture image.Image, quarters int) image.Image {
	if quarters == 0 {
		return picture
	}
	size := picture.Bounds().Size()
	return upright(shrink(picture, max(size.X, size.Y), color.White), [...]int{asStored, 6, 3, 8}[quarters])
}
