import StubdTemplate
import StubdText
import Testing

@Test func theLowestIndexOfAnEmptyListIsMissing() throws {
    let renderer = Renderer(values: .list([]), now: .now, seed: 1, zones: TimeZones(), budget: Budget(outputLimit: 100))
    #expect(try renderer.render(Template(Bytes("{{lookup this '\(Int.min)'}}".utf8))) == [])
}
