import StubdText

extension String {
    /// In lower case, split at all that is no letter or digit, and at the humps of `camelCase` and `APIKey`.
    var words: [String] {
        var (words, word) = ([String](), "")
        var (wasLower, wasUpper) = (false, false)
        var rest = unicodeScalars[...]
        while let scalar = rest.popFirst() {
            let (isLower, isUpper) = (("a"..."z").contains(scalar), ("A"..."Z").contains(scalar))
            let isDigit = ("0"..."9").contains(scalar)
            let belongs = isLower || isUpper || isDigit || !scalar.isASCII && scalar.properties.isAlphabetic
            let startsWord = isUpper && (wasLower || wasUpper && rest.first.map { $0 >= "a" && $0 <= "z" } == true)
            if !word.isEmpty, startsWord || !belongs {
                words.append(word)
                word = ""
            }
            if isUpper {
                word.unicodeScalars.append(Unicode.Scalar(UInt8(ascii: scalar).lowercased))
            } else if belongs {
                if scalar.isASCII { word.unicodeScalars.append(scalar) } else { word += String(scalar).lowercased() }
            }
            (wasLower, wasUpper) = (isLower, isUpper)
        }
        return word.isEmpty ? words : words + [word]
    }

    /// Safe as a file's name on any system, whatever the text: it has no dot, no slash and one letter case.
    func slug(or fallback: String) -> String {
        var slug = ""
        for word in String(unicodeScalars.prefix(400)).words {
            if !slug.isEmpty, slug.utf8.count + word.utf8.count > 60 { break }
            slug += (slug.isEmpty ? "" : "-") + String(word.unicodeScalars.prefix(40))
        }
        // Windows cannot check out a file that is named like a device.
        let isDevice =
            ["con", "prn", "aux", "nul"].contains(slug)
            || slug.count == 4 && ["com", "lpt"].contains(slug.prefix(3)) && slug.last?.isNumber == true
        return slug.isEmpty ? fallback : isDevice ? slug + "-" + fallback : slug
    }
}
