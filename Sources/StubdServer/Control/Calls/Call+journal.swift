import StubdEngine
import StubdJSON
import StubdManifest
import StubdText

/// The query of a call that lists the journal.
struct JournalFilter {
    private static let since = Field("since", shape: Shape.integer, "Only requests with a greater id.")
    private static let limit = Field("limit", shape: Shape.integer, "Only the newest so many.")

    static let table = FieldTable(
        [
            RequestField.method, RequestField.path, RequestField.matched, RequestField.stub, since, limit,
        ], lookalikes: .errors)

    let pattern: RequestPattern
    let since: Int
    let limit: Int

    init?(_ query: Input) {
        guard let fields = Self.table.read(query) else { return nil }
        pattern = fields.journalPattern
        since = fields[Self.since]?.integer(from: 0) ?? 0
        limit = fields[Self.limit]?.integer(from: 0) ?? .max
    }
}

extension Call {
    func listRequests() throws(ControlError) {
        let filter = try decodeQuery(JournalFilter.init)
        let pattern = try decode(or: "{}") { $0.journalPattern() }.value
        let found = try entries(matching: [filter.pattern, pattern], since: filter.since)
        answer(
            ["total": JSON(found.count), "dropped": JSON(scope.journal.droppedCount), "requests": []],
            listing: found.suffix(filter.limit)
        ) { $0.json() }
    }

    func entries(matching patterns: [RequestPattern], since: Int = 0) throws(ControlError) -> [JournalEntry] {
        let budget = ExpressionBudget()
        let found = scope.journal.entries.filter { entry in
            entry.id > since && patterns.allSatisfy { $0.matches(entry, within: budget) }
        }
        if let expression = budget.abandoned.first {
            throw ControlError(
                .unprocessableContent, "\(expression) ran out of time, so the search has no answer; simplify it")
        }
        return found
    }

    func showRequest() throws(ControlError) {
        guard let entry = parameter.decimalValue.flatMap(scope.journal.entry) else {
            throw ControlError(.notFound, "the journal holds no request with the id \(String(lossy: parameter).quoted)")
        }
        answer(entry.json(inFull: true))
    }

    func clearRequests() {
        scope.journal.removeAll()
        answerNothing()
    }

    func exportHAR() { answer(HAR.envelope, listing: scope.journal.entries, as: HAR.entry) }

    func verify() throws(ControlError) {
        let verification = try decode { $0.verification() }.value
        if let id = verification.unknownStub(in: scope) {
            let mend = Spelling.suggestion(for: id, among: scope.stubs.map(\.stub.id)) ?? ""
            throw ControlError(.unprocessableContent, "neither a stub nor the journal has the id \(id.quoted)\(mend)")
        }
        PendingVerification(Watch(verification, of: scope.journal), for: self).advance()
    }
}
