import Foundation
import StubdTestSupport
import Testing

/// Holds the sources to what docs/architecture.md says of them.
@Suite struct ArchitectureTests {
    private let modules: [String]

    init() throws {
        modules = try Page(path: "docs/architecture.md").text().matches(of: /\n\| `(\w+)` \|/).map { String($0.1) }
    }

    @Test func theTableHasEveryModule() throws {
        let folders = try FileManager.default.contentsOfDirectory(atPath: Folder.project.path + "/Sources")
        #expect(Set(folders.filter { !$0.hasPrefix("StubdC") && !$0.hasPrefix(".") }) == Set(modules))
    }

    @Test func eachImportsOnlyFromThoseBelowIt() throws {
        for (position, module) in modules.enumerated() {
            let imported = Set(try source(of: module).matches(of: /\nimport (\w+)/).map { String($0.1) })
            let allowed = modules[(position + 1)...] + imported.filter { isWrapper(module) && $0.hasPrefix("StubdC") }
            #expect(imported.subtracting(allowed) == [], "\(module)")
        }
    }

    @Test func unsafeCodeAndPublicNamesStayInTheirModules() throws {
        #expect(try modules.filter { try source(of: $0).contains(/Unsafe|unsafe[A-Z]/) } == modules.filter(isWrapper))
        #expect(
            try (modules + ["StubdClient"]).filter { try source(of: $0).contains(/\n\s*public\s/) } == ["StubdClient"])
    }

    @Test func theDaemonsSwiftIsTheSameOnEveryPlatform() throws {
        #expect(try modules.filter { try source(of: $0).contains(#/\n\s*#if\s/#) } == [])
    }

    private func isWrapper(_ module: String) -> Bool { ["StubdTransport", "StubdNative"].contains(module) }

    private func source(of module: String) throws -> String {
        try Folder.swiftFiles(inProject: "Sources/" + module).map { "\n" + $0 }.joined()
    }
}
