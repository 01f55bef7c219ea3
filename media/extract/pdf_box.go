package extract

import "github.com/klippa-app/go-pdfium/structs"

// box is a rectangle in points, of which an inch has 72. As in a PDF, y grows upwards.
type box struct{ left, bottom, right, top float32 }

func boxOf(r structs.FPDF_FS_RECTF) box {
	return box{min(r.Left, r.Right), min(r.Bottom, r.Top), max(r.Left, r.Right), max(r.Bottom, r.Top)}
}

func (b box) width() float32   { return b.right - b.left }
func (b box) height() float32  { return b.top - b.bottom }
func (b box) middleX() float32 { return (b.left + b.right) / 2 }
func (b box) middleY() float32 { return (b.bottom + b.top) / 2 }

// grown is b with a margin at both sides, and another above and below.
func (b box) grown(x, y float32) box { return box{b.left - x, b.bottom - y, b.right + x, b.top + y} }

func (b box) union(c box) box {
	return box{min(b.left, c.left), min(b.bottom, c.bottom), max(b.right, c.right), max(b.top, c.top)}
}

// holds reports whether the middle of c is in b.
func (b box) holds(c box) bool { return b.left <= c.middleX() && c.middleX() <= b.right && b.spans(c) }

// spans reports whether the middle of c is level with some part of b.
func (b box) spans(c box) bool { return b.bottom <= c.middleY() && c.middleY() <= b.top }

func (b box) isLevelWith(c box) bool { return b.spans(c) || c.spans(b) }

// matrix is a PDF's transformation of coordinates.
type matrix structs.FPDF_FS_MATRIX

// quarterTurns turns clockwise, as a page's rotation does.
func quarterTurns(count int) matrix {
	return [...]matrix{{A: 1, D: 1}, {B: -1, C: 1}, {A: -1, D: -1}, {B: 1, C: -1}}[count&3]
}

// then is m followed by n.
func (m matrix) then(n matrix) matrix {
	return matrix{
		A: m.A*n.A + m.B*n.C, B: m.A*n.B + m.B*n.D,
		C: m.C*n.A + m.D*n.C, D: m.C*n.B + m.D*n.D,
		E: m.E*n.A + m.F*n.C + n.E, F: m.E*n.B + m.F*n.D + n.F,
	}
}

// apply returns the least box that holds b once it is transformed.
func (m matrix) apply(b box) box {
	corner := func(x, y float32) box {
		x, y = m.A*x+m.C*y+m.E, m.B*x+m.D*y+m.F
		return box{x, y, x, y}
	}
	return corner(b.left, b.bottom).union(corner(b.left, b.top)).union(corner(b.right, b.bottom)).union(corner(b.right, b.top))
}
