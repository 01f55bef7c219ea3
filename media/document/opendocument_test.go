package document

import "testing"

func withStyles(t *testing.T, body string) []byte {
	return zipped(t, "mimetype", "", "content.xml", "<document-content><body>"+body+"</body></document-content>", "styles.xml", `<document-styles>
		<date-style><text>/</text></date-style>
		<style name="Old" family="text"><text-properties text-line-through-style="solid"/></style><style name="T1" family="text" parent-style-name="Old"/>
		<style name="Secret" family="text"><text-properties display="none"/></style>
		<style name="ce1" family="table-cell"><text-properties text-line-through-style="solid"/></style>
		<style name="ta1" family="table"><table-properties display="false"/></style>
		<list-style name="L"><list-level-style-number level="1" num-format="1" num-prefix="Cláusula " num-suffix="ª"/>
			<list-level-style-number level="2" num-format="a" display-levels="2" num-suffix=")"/><list-level-style-bullet level="3"/></list-style>
		<outline-style><outline-level-style level="1" num-format="I" num-list-format="%1% -"/></outline-style>
		<master-styles><master-page name="M"><footer><p>rodapé</p></footer><footer-left display="false"><p>sem uso</p></footer-left></master-page></master-styles>
		</document-styles>`)
}

func TestOpenDocumentNumbering(t *testing.T) {
	t.Parallel()
	const item = "<list-item><p>x</p></list-item>"
	expect(t, withStyles(t, `<text><h outline-level="1">x</h><list id="a" style-name="L"><list-item><p>x</p><p>y</p><list>`+item+item+`</list></list-item></list>`+
		`<list style-name="L">`+item+`<list-item start-value="7"><p>x</p></list-item></list><list continue-list="a" style-name="L">`+item+`</list></text>`),
		"I - x\nCláusula 1ª x\ny\n1.a) x\n1.b) x\nCláusula 1ª x\nCláusula 7ª x\nCláusula 2ª x\nrodapé\n")
}

func TestOpenDocumentStruckAndHiddenText(t *testing.T) {
	t.Parallel()
	expect(t, withStyles(t, `<text><tracked-changes><changed-region id="c"><deletion><p>600</p></deletion></changed-region></tracked-changes>`+
		`<p><change-start change-id="c"/>700<change-end change-id="c"/><span style-name="T1">R$<s/>500</span> 420<span style-name="Secret">300</span>`+
		`<annotation><p>caro</p></annotation><frame><image/></frame></p><section display="none"><p>200</p></section></text>`),
		"~R$ 500~ 420\nrodapé\n", "tracked changes; hidden text; comments; pictures", "struck out")
	expect(t, withStyles(t, `<spreadsheet><table name="A" style-name="ta1"><table-column/><table-column default-cell-style-name="ce1"/>`+
		`<table-row><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell><table-cell formula="of:=1+1"/></table-row></table></spreadsheet>`),
		"## A (hidden)\na\t~b~\t=1+1\n", "no stored result")
}
