#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Figures for pinwatch and for a peer, taken in pairs.
struct Comparison {
  private var ownFigures: [Double] = []
  private var otherFigures: [Double] = []

  var own: Double { ownFigures.median }
  var other: Double { otherFigures.median }

  /// The median of each pair's ratio, since a shared machine's speed drifts.
  var ratio: Double { zip(ownFigures, otherFigures).map { own, other in own / other }.median }

  mutating func add(own: Double, other: Double) {
    ownFigures.append(own)
    otherFigures.append(other)
  }

  /// A row of the table, in whole units.
  func row(_ work: String, beside peer: String, unit: String) -> String {
    let cells = [
      work, "\(own.text(places: 0)) \(unit)", peer, "\(other.text(places: 0)) \(unit)", ratio.text(places: 2),
    ]
    return "| \(cells.joined(separator: " | ")) |"
  }
}

extension [Double] {
  var median: Double { sorted()[count / 2] }
}

extension Double {
  func text(places: Int) -> String {
    let scale = pow(10, Double(places))
    return places == 0 ? String(Int(rounded())) : String((self * scale).rounded() / scale)
  }
}
