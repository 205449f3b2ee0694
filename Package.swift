// swift-tools-version: 6.0
import PackageDescription

let dashboardFiles = [
    "api.js", "base.css", "body-view.js", "conditions-form.js", "controls-view.js", "curl.js", "dom.js", "feedback.js",
    "format.js", "index.html", "journal.js", "json-tree.js", "main.js", "polling.js", "problems-view.js",
    "request-detail.js", "request-list.js", "requests-view.js", "scopes.js", "sign-in.js", "stub-draft.js",
    "stub-editor.js", "stubs-view.js", "views.css",
].map { Resource.embedInCode("Page/" + $0) }

let package = Package(
    name: "stubd",
    platforms: [.macOS(.v13), .iOS(.v15), .tvOS(.v15)],
    products: [
        .executable(name: "stubd", targets: ["stubd"]),
        .library(name: "StubdClient", targets: ["StubdClient"]),
    ],
    targets: [
        .target(name: "StubdClient"),

        .executableTarget(
            name: "stubd",
            dependencies: ["StubdServer", "StubdImport", "StubdWireMock", "StubdManifest", "StubdTransport"]),
        .target(
            name: "StubdServer",
            dependencies: ["StubdDashboard", "StubdImport", "StubdWireMock", "StubdManifest", "StubdTransport"]),
        .target(name: "StubdDashboard", exclude: ["deno.json"], resources: dashboardFiles),
        .target(name: "StubdWireMock", dependencies: ["StubdManifest", "StubdEngine"]),
        .target(
            name: "StubdManifest", dependencies: ["StubdEngine", "StubdHTTP", "StubdJSON", "StubdNative", "StubdText"]),
        .target(
            name: "StubdEngine", dependencies: ["StubdTemplate", "StubdHTTP", "StubdJSON", "StubdNative", "StubdText"]),
        .target(name: "StubdTemplate", dependencies: ["StubdJSON", "StubdNative", "StubdText"]),
        .target(
            name: "StubdTransport",
            dependencies: [
                "StubdHTTP", "StubdNative", "StubdText", "StubdCLibc", "StubdCUV", "StubdCNghttp2", "StubdCOpenSSL",
            ]),
        .target(name: "StubdImport", dependencies: ["StubdManifest", "StubdWireMock"]),
        .target(name: "StubdHTTP", dependencies: ["StubdNative", "StubdText"]),
        .target(name: "StubdJSON", dependencies: ["StubdNative", "StubdText"]),
        .target(
            name: "StubdNative",
            dependencies: ["StubdText", "StubdCLibc", "StubdCPCRE2", "StubdCXML", "StubdCYAML", "StubdCZlib"]),
        .target(name: "StubdText"),

        .systemLibrary(name: "StubdCUV", pkgConfig: pkgConfig("libuv")),
        .systemLibrary(name: "StubdCNghttp2", pkgConfig: pkgConfig("libnghttp2")),
        .systemLibrary(name: "StubdCOpenSSL", pkgConfig: pkgConfig("openssl")),
        .systemLibrary(name: "StubdCPCRE2", pkgConfig: pkgConfig("libpcre2-8")),
        .systemLibrary(name: "StubdCYAML", pkgConfig: pkgConfig("yaml-0.1")),
        .systemLibrary(name: "StubdCXML"),
        .systemLibrary(name: "StubdCZlib"),
        .systemLibrary(name: "StubdCLibc"),

        .testTarget(name: "StubdClientTests", dependencies: ["StubdClient", "StubdTestSupport", "stubd"]),
        .testTarget(
            name: "StubdFrozenClientTests", dependencies: ["StubdClient", "stubd"], path: "Tests/Frozen/v1/Client"),
        .target(
            name: "StubdTestSupport", dependencies: ["StubdJSON", "StubdText", "StubdCNghttp2", "StubdCOpenSSL"],
            path: "Tests/StubdTestSupport"),
        .testTarget(name: "StubdEndToEndTests", dependencies: ["stubd", "StubdNative", "StubdTestSupport"]),
        .testTarget(name: "StubdManifestTests", dependencies: ["StubdManifest"]),
        .testTarget(name: "StubdEngineTests", dependencies: ["StubdEngine", "StubdManifest"]),
        .testTarget(name: "StubdTransportTests", dependencies: ["StubdTransport", "StubdTestSupport"]),
        .testTarget(name: "StubdTemplateTests", dependencies: ["StubdTemplate", "StubdJSON", "StubdText"]),
        .testTarget(name: "StubdJSONTests", dependencies: ["StubdJSON", "StubdText"]),
        .testTarget(name: "StubdNativeTests", dependencies: ["StubdNative", "StubdText"]),
        .testTarget(name: "StubdImportTests", dependencies: ["StubdImport", "StubdTestSupport"]),
        .testTarget(name: "StubdHTTPTests", dependencies: ["StubdHTTP", "StubdTestSupport"]),
        .testTarget(name: "StubdTextTests", dependencies: ["StubdText"]),
    ]
)

// Programs that only `make fuzz` and `make soak` need.
if Context.environment["FUZZING"] != nil {
    package.targets.append(
        .executableTarget(
            name: "StubdFuzz", dependencies: ["StubdImport", "StubdManifest", "StubdWireMock"], path: "Tests/StubdFuzz",
            exclude: ["Seeds"]))
}

if Context.environment["SOAKING"] != nil {
    package.targets.append(
        .executableTarget(name: "StubdSoak", dependencies: ["StubdTestSupport"], path: "Tests/StubdSoak"))
}

/// Homebrew's libraries are found through pkg-config. On Linux they are on the default paths, and naming them
/// would make every package that wants only the client warn about libraries that it never uses.
func pkgConfig(_ name: String) -> String? {
    #if os(macOS)
    name
    #else
    nil
    #endif
}
