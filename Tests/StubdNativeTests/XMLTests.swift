import StubdNative
import StubdText
import Testing

@Suite struct XMLTests {
    private func refusal(of bytes: Bytes) -> String? {
        do {
            _ = try XMLDocument(bytes[...])
            return nil
        } catch {
            return error.message
        }
    }

    private func utf16(_ text: String, isBigEndian: Bool) -> Bytes {
        text.utf16.flatMap { unit -> Bytes in
            let (high, low) = (UInt8(unit >> 8), UInt8(unit & 0xFF))
            return isBigEndian ? [high, low] : [low, high]
        }
    }

    private func many(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }

    @Test func whatWouldSwampTheParserIsRefusedInEveryEncoding() {
        let crowded = (0..<300).map { " \u{4E3C}\($0)=''" }.joined()
        let declarations = (0..<200).map { " xmlns:p\($0)='u'" }.joined()
        let cases: [(String, String)] = [
            ("<a\(crowded)/>", "an element has more than 256 attributes"),
            ("<!DOCTYPE a [<!ATTLIST a b CDATA '1'>]><a/>", "it declares attributes"),
            ("<!DOCTYPE a [<!ENTITY b '1'>]><a/>", "it declares entities"),
            ("<a>\(many("<b/>", 100_000))</a>", "it has more than 100000 elements and attributes"),
            (
                "<!DOCTYPE a SYSTEM 'a'><a>\(many("&b;", 100_000))</a>",
                "it has more than 100000 elements and attributes"
            ),
            (many("<a\(declarations)>", 100) + many("</a>", 100), "it declares too many namespaces for its size"),
        ]
        for (text, message) in cases {
            let spellings = [
                Bytes(text.utf8), utf16(text, isBigEndian: true), utf16("\u{FEFF}" + text, isBigEndian: false),
            ]
            for bytes in spellings { #expect(refusal(of: bytes) == message) }
        }
    }

    @Test func anEncodingCannotHideMarkup() throws {
        let hidden = "<?xml version='1.0' encoding='UTF-7'?><a>+ADw-b/+AD4-</a>"
        #expect(try XMLDocument(hidden.bytes).root.text == "+ADw-b/+AD4-")
        #expect(refusal(of: [0x4C, 0x6F, 0xA7, 0x94, 0x93, 0x40]) == "it is not well-formed")
    }

    @Test func theUsualEncodingsAreRead() throws {
        func start(_ encoding: String) -> String { "<?xml version='1.0' encoding='\(encoding)'?><a>\(many(" ", 5000))" }
        let end = Bytes("</a>".utf8)
        let spellings: [Bytes] = [
            Bytes("\u{FEFF}\(start("utf-8"))é</a>".utf8), Bytes(start("ISO-8859-1").utf8) + [0xE9] + end,
            Bytes(start("windows-1252").utf8) + [0xE9] + end,
            utf16("\u{FEFF}\(start("UTF-16"))é</a>", isBigEndian: true),
            utf16("\(start("UTF-16"))é</a>", isBigEndian: false),
        ]
        for bytes in spellings { #expect(try XMLDocument(bytes[...]).root.text.trimmed == "é") }
    }

    @Test func namesShareTheTextOfTheirNamespace() throws {
        let root = try XMLDocument("<a xmlns='\(many("u", 1000))'><b/><b/></a>".bytes).root
        let places = root.children.map { child in
            child.name?.namespace?.utf8.withContiguousStorageIfAvailable { Int(bitPattern: $0.baseAddress) }
        }
        #expect(places.count == 2 && places[0] != nil && places[0] == places[1])
    }

    @Test func xPathGivesUpWhereItsStepsWouldNotBoundItsWork() throws {
        let cases: [(String, String, Bool?)] = [
            ("//b/..", many("<b/>", 29_999), true), ("//b/..", many("<b/>", 30_000), nil), ("//c", "<b/>", false),
            ("//text()", many("x<!---->", 600), nil),
            ("//b", many("<b>", 250) + many("x", 600_000) + many("</b>", 250), nil),
        ]
        for (path, content, outcome) in cases {
            #expect(try XPath(path).finds(in: XMLDocument("<a>\(content)</a>".bytes)) == outcome)
        }
    }

    @Test(arguments: ["number(/a)", "1 div 0", "-1 div 0", "-0", "count(/a)", "-5 div 2"])
    func aNumberIsSpelledAsXPathSpellsIt(expression: String) throws {
        let document = try XMLDocument("<a>x</a>".bytes)
        let spelled = try #require(try XPath("string(\(expression))").select(in: document)?.nodes.first?.text)
        #expect(try XPath(expression).select(in: document)?.nodes.map(\.text) == [spelled])
    }

    @Test func aSelectionIsBoundedAndTellsItsWork() throws {
        let nested = try XMLDocument((many("<a>", 100) + many("<b/>", 5000) + many("</a>", 100)).bytes)
        #expect(try XPath("//a").finds(in: nested) == true)
        #expect(try XPath("//a").select(in: nested)?.nodes.count == nil)
        #expect(try XPath("count(//b)").select(in: nested)?.work ?? 0 >= 5000)
    }
}
