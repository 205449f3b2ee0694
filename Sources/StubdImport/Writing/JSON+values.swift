import StubdJSON
import StubdText

extension JSON {
    /// The same for equal values, whatever their key order and their spelling of numbers.
    var valueFingerprint: Fingerprint {
        var fingerprint = Fingerprint()
        fingerprint.add(kindName)
        switch self {
        case .string(let text): fingerprint.add(text)
        case .number(let number): fingerprint.add(number.canonical)
        case .array(let items): for item in items { fingerprint.add(item.valueFingerprint.value) }
        case .object(let object):
            var sum: UInt64 = 0
            for (key, value) in object.members {
                var member = value.valueFingerprint
                member.add(key)
                sum &+= member.value
            }
            fingerprint.add(sum)
        case .bool, .null: break
        }
        return fingerprint
    }

    /// Unlike a merge patch, it keeps a `null`.
    func setting(_ value: JSON, at keys: ArraySlice<String>) -> JSON {
        guard let key = keys.first else { return value }
        var object = object ?? [:]
        object[key] = (object[key] ?? [:]).setting(value, at: keys.dropFirst())
        return .object(object)
    }
}

extension [JSON] {
    var distinct: [JSON] {
        var seen = Set<Fingerprint>()
        return filter { seen.insert($0.valueFingerprint).inserted }
    }
}
