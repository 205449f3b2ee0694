import StubdText

extension RegularExpression {
    private static let posixClasses = [
        "Lower": "lower", "Upper": "upper", "ASCII": "ascii", "Alpha": "alpha", "Digit": "digit", "Alnum": "alnum",
        "Punct": "punct", "Graph": "graph", "Print": "print", "Blank": "blank", "Cntrl": "cntrl", "XDigit": "xdigit",
        "Space": "space",
    ]
    private static let properties = [
        "javaLowerCase": "Ll", "javaUpperCase": "Lu", "javaLetter": "L", "javaDigit": "Nd", "Alphabetic": "L",
        "Letter": "L",
    ]

    /// What to write in a native stub for an expression of `java.util.regex`; `nil` if PCRE2 has no such thing.
    package static func pattern(forJava java: String) -> String? {
        // One that means the same is kept as its writer spelled it.
        guard let respelled = try? respelled(java: java.bytes) else { return nil }
        let isSame = respelled.filter { $0 != UInt8(ascii: "\\") } == java.utf8.filter { $0 != UInt8(ascii: "\\") }
        return isSame && (try? RegularExpression(java)) != nil ? java : String(lossy: respelled)
    }

    /// Spells for PCRE2 what `java.util.regex` writes in another way.
    static func respelled(java pattern: ByteSlice) throws(SyntaxError) -> ByteSlice {
        var (rest, output) = (pattern, Bytes())
        /// How many character classes are open. Java nests them.
        var depth = 0
        while let byte = rest.popFirst() {
            switch Unicode.Scalar(byte) {
            case "\\":
                let isSet = "dDsSwWhHvVpP".utf8.contains { $0 == rest.first }
                output += escape(from: &rest, isInClass: depth > 0)
                // No range can start at a set, so Java reads the hyphen as itself.
                if depth > 0, isSet, rest.take("-") { output += "\\-".utf8 }
            case "[" where depth == 0:
                depth = 1
                output += (rest.take("^") ? "[^" : "[").utf8
                if rest.take("]") { output += "\\]".utf8 }
            case "[" where !rest.starts(with: "^".utf8): depth += 1
            case "[" where depth > 0, "&" where depth > 0 && rest.first == byte:
                throw SyntaxError(message: "a character class is made of others, by && or [^…], which is not supported")
            case "]" where depth > 0:
                depth -= 1
                if depth == 0 { output.append(byte) }
            case ":" where depth > 0, "." where depth > 0, "=" where depth > 0: output += [UInt8(ascii: "\\"), byte]
            default: output.append(byte)
            }
        }
        return output[...]
    }

    /// `rest` starts after the backslash.
    private static func escape(from rest: inout ByteSlice, isInClass: Bool) -> ByteSlice {
        let start = rest
        if rest.take("Q") {
            rest = rest.position(of: "\\E".bytes).map { rest[($0 + 2)...] } ?? rest.suffix(0)
        } else if rest.take("u") {
            return "\\x{".bytes + codePoint(from: &rest) + "}".utf8
        } else if rest.take("p{") || rest.take("P{"), case (var name, let after?) = rest.cut(at: "}") {
            rest = after
            _ = name.take("Is")
            let (known, isNegated) = (String(lossy: name), start.first == UInt8(ascii: "P"))
            guard let posix = posixClasses[known].map({ "[:\(isNegated ? "^" : "")\($0):]" }) else {
                return "\\\(isNegated ? "P" : "p"){\(properties[known] ?? known)}".bytes
            }
            return (isInClass ? posix : "[\(posix)]").bytes
        } else {
            rest = rest.dropFirst()
        }
        return "\\".bytes + start[..<rest.startIndex]
    }

    /// The digits of a `\u` escape. Java joins two that are a surrogate pair, where PCRE2 would refuse each.
    private static func codePoint(from rest: inout ByteSlice) -> ByteSlice {
        let digits = rest.prefix(4)
        rest = rest.dropFirst(4)
        var after = rest
        guard after.take("\\u"), let lead = UInt16(String(lossy: digits), radix: 16), UTF16.isLeadSurrogate(lead),
            let trail = UInt16(String(lossy: after.prefix(4)), radix: 16), UTF16.isTrailSurrogate(trail)
        else { return digits }
        rest = after.dropFirst(4)
        return String(0x10000 + Int(lead & 0x3FF) << 10 + Int(trail & 0x3FF), radix: 16).bytes
    }
}
