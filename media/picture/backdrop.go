package picture

import "image/color"

// Backdrops lists the colours to put a page on, so that all of its words show on one of them.
// That is white alone, but for a cut-out with light parts.
func (p Page) Backdrops() []color.Color {
	if p.lightShare() > 0.02 {
		return []color.Color{color.White, color.Black}
	}
	return []color.Color{color.White}
}

// backdrop is the one colour to show a page on: white, unless most of it would vanish there.
func (p Page) backdrop() color.Color {
	if p.lightShare() > 0.5 {
		return color.Gray{Y: 0x80}
	}
	return color.White
}

// lightShare is how much of what a cut-out shows is light. It is zero for a page with little or no transparency.
func (p Page) lightShare() float64 {
	if stored, knows := p.stored.(interface{ Opaque() bool }); knows && stored.Opaque() {
		return 0
	}
	const samples = 512 // each way
	bounds := p.stored.Bounds()
	var all, shown, light float64
	for y := bounds.Min.Y; y < bounds.Max.Y; y += 1 + bounds.Dy()/samples {
		for x := bounds.Min.X; x < bounds.Max.X; x += 1 + bounds.Dx()/samples {
			all++
			r, g, b, alpha := p.stored.At(x, y).RGBA()
			if alpha < 0x8000 {
				continue
			}
			shown++
			if 3*r+6*g+b > 7*alpha { // seven tenths of white
				light++
			}
		}
	}
	if shown > 0.75*all {
		return 0
	}
	return light / max(1, shown)
}
