extension String {
    func replacing(_ escapes: [Character: String]) -> String { map { escapes[$0] ?? String($0) }.joined() }
}
