package text

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// A run of blanks this long, or with this many line breaks, can push text out of sight.
const (
	longBlank  = 20
	manyBreaks = 5
)

// Expose spells out, between ⟦ and ⟧, whatever in text a reader would not see. It returns any other text as it is.
func Expose(text string) string {
	var out, blank strings.Builder
	endBlank := func() {
		run := blank.String()
		breaks := strings.Count(run, "\n")
		width := len([]rune(run)) + 7*strings.Count(run, "\t")
		if width >= longBlank || breaks >= manyBreaks {
			fmt.Fprintf(&out, "⟦%d × ␣, %d × ↵⟧", len([]rune(run))-breaks, breaks) // symbols suit every language
		} else {
			out.WriteString(run)
		}
		blank.Reset()
	}
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if cluster := clusters.Str(); cluster == "\r\n" || isBlank(cluster) {
			blank.WriteString(cluster)
			continue
		}
		endBlank()
		runes := clusters.Runes()
		for i, r := range runes {
			if IsInvisible(r) && !shapesEmoji(runes, i) {
				fmt.Fprintf(&out, "⟦%U⟧", r)
			} else {
				out.WriteRune(r)
			}
		}
	}
	endBlank()
	return out.String()
}

func isBlank(cluster string) bool {
	return !strings.ContainsFunc(cluster, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.Is(unicode.Zs, r) })
}

// IsInvisible reports whether r draws nothing by itself.
func IsInvisible(r rune) bool {
	const brailleBlank = '\u2800'
	return r == brailleBlank ||
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// regionalFlags are the only emoji made with tag characters, which otherwise smuggle text.
var regionalFlags = func() map[string]bool {
	flags := map[string]bool{}
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		flags["🏴"+strings.Map(func(r rune) rune { return r + 0xE0000 }, region)+"\U000E007F"] = true
	}
	return flags
}()

// shapesEmoji reports whether the invisible rune at i of a grapheme cluster is a regular part of an emoji.
func shapesEmoji(cluster []rune, i int) bool {
	const joiner, asText, asEmoji, keycap = '\u200D', '\uFE0E', '\uFE0F', '\u20E3'
	isPicture := func(at int) bool {
		return at >= 0 && at < len(cluster) && cluster[at] > unicode.MaxASCII &&
			(unicode.In(cluster[at], unicode.S, unicode.P) || cluster[at] == 'ℹ' || cluster[at] >= 0x1F000 && cluster[at] <= 0x1FAFF)
	}
	switch cluster[i] {
	case asText, asEmoji:
		return isPicture(i-1) || i == 1 && len(cluster) == 3 && cluster[2] == keycap
	case joiner:
		return isPicture(0) && isPicture(i+1)
	}
	return regionalFlags[string(cluster)]
}
