import StubdText

/// Gathers the stubs that might explain a miss, by walking the index as if the request's path had no slip, then
/// one, then two: a segment misspelled, left out or added. The walk is the same in every run, and has a budget.
struct Neighbourhood {
    private struct Place: Hashable {
        let node: ObjectIdentifier
        let depth: Int
    }

    private static let mostSlips = 2
    private static let mostStubs = 48
    private static let stubsPerList = 16

    private let subject: Subject
    private var found: [RankedStub] = []
    private var similar: [Place: [PathIndex]] = [:]
    /// In units of about one segment compared.
    private var budget = 20_000

    static func stubs(around subject: Subject, in index: PathIndex) -> [RankedStub] {
        var neighbourhood = Neighbourhood(subject: subject)
        for slips in 0...mostSlips { neighbourhood.walk(index, subject.segments[...], slips: slips) }
        return neighbourhood.found
    }

    /// Takes the stubs that are reached with exactly `slips` slips.
    private mutating func walk(_ node: PathIndex, _ path: ArraySlice<ByteSlice>, slips: Int) {
        guard budget > 0, found.count < Self.mostStubs else { return }
        budget -= 10
        let placeholder = node.placeholder
        if let segment = path.first {
            if let child = node[segment] { walk(child, path.dropFirst(), slips: slips) }
            if let child = placeholder { walk(child, path.dropFirst(), slips: slips) }
        } else if slips == 0 {
            take(node.ending)
        }
        guard slips > 0 else { return take(node.open) }
        guard budget > 0 else { return }

        let segment = path.first
        for child in similarChildren(of: node, to: path) where child.name.bytes != segment {
            if segment != nil { walk(child, path.dropFirst(), slips: slips - 1) }
            walk(child, path, slips: slips - 1)
        }
        if let child = placeholder { walk(child, path, slips: slips - 1) }
        if segment != nil { walk(node, path.dropFirst(), slips: slips - 1) }
    }

    /// The walk comes by the same place for each number of slips.
    private mutating func similarChildren(of node: PathIndex, to path: ArraySlice<ByteSlice>) -> [PathIndex] {
        let place = Place(node: ObjectIdentifier(node), depth: path.startIndex)
        if let known = similar[place] { return known }
        let children = node.children(4, closestTo: path.first ?? [])
        similar[place] = children
        budget -= min(node.literals.count / 4, 5000)
        return children
    }

    private mutating func take(_ bucket: Bucket?) {
        guard let bucket else { return }
        for ranked in bucket.neighbours(of: subject, each: Self.stubsPerList).sorted(by: >).prefix(Self.mostStubs)
        where !found.contains(ranked) {
            found.append(ranked)
        }
    }
}
