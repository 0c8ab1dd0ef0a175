// Some steps of a depth-first search for the best packing, where most columns conflict.
//
// There the linear program is weak, and the tree shallow. A solution has at most one column of a
// group in which all conflict. So if the columns' values can be split among such groups, with the
// groups' dearest parts adding up to no more than the gap, none beats the bar. Only the columns
// that this leaves over are branched on (the weighted colouring of Warren and Hicks, 2006, and of
// Tavares, 2016, with the bitsets of San Segundo and others, 2011). A step costs a pass over a set
// for each member of each group.
//
// The members of a Team deal out the words of every set: it is a warp on the GPU, and one thread on
// the CPU. A Team has
//   Word                    an unsigned type, which may alias a node's words
//   rank(), size(), sync()
//   least()                 of the members' numbers
//   lowest(), highest()     of the bits of a word
//   narrow()                leaves in a set only what is in another too, and returns its first
//
// There is no include guard, since the CPU compiles this for each instruction set. Include it
// within a namespace, after group_tree.hpp, <bit> and <climits>.

/// Scratch memory for one Team.
template <class Team>
struct GroupScratch {
  /// A set.
  typename Team::Word* candidates;
  /// For each bit of a set: what is left of that column's value, and room for a group's member.
  int* left;
  std::uint16_t* group;

  /// Lays them out in `tree.scratch_bytes`.
  COALIX_DEVICE static GroupScratch within(const GroupTree& tree, std::byte* memory) {
    int* const left = reinterpret_cast<int*>(memory) + tree.scratch_words();
    return {reinterpret_cast<typename Team::Word*>(memory), left,
            reinterpret_cast<std::uint16_t*>(left + 32 * tree.scratch_words())};
  }
};

template <class Team>
class GroupStep {
 public:
  COALIX_DEVICE GroupStep(const GroupTree& tree, const GroupScratch<Team>& scratch, Team& team,
                          NodeWord* node)
      : tree_(tree),
        at_(scratch),
        team_(team),
        node_(node),
        words_(tree.words() * 32 / kBits),
        depth_(node[0]) {}

  /// Stops early at a solution that beats the bar. The levels' columns then make that, but for the
  /// last level's.
  COALIX_DEVICE NodeOutcome run(const Effort& effort, NodeWord* spare) {
    NodeOutcome outcome;
    const int bar = static_cast<int>(fmin(fmax(effort.bar, -0x1p30 - 1), 0x1p30 - 1));
    for (int steps = effort.steps; steps > 0 && depth_ > 0;) {
      const int column = last_of(branches(depth_ - 1));
      if (column < 0) {
        --depth_;
        continue;
      }
      const int value = take(column);
      --steps;
      if (value > bar) {
        outcome.found = value;
        break;
      }
      cover(branches(depth_ - 1), bar - value);
    }
    if (spare != nullptr && split(spare)) outcome.spare = kInfinity;
    if (depth_ > 0) outcome.node = kInfinity;
    team_.sync();
    if (team_.rank() == 0) node_[0] = depth_;
    return outcome;
  }

 private:
  using Word = typename Team::Word;
  static constexpr int kBits = 8 * sizeof(Word);

  COALIX_DEVICE Word* set_at(NodeWord* node, int place) const {
    return reinterpret_cast<Word*>(node + place);
  }
  COALIX_DEVICE Word* fitting(int depth) const { return set_at(node_, tree_.fitting_at(depth)); }
  COALIX_DEVICE Word* branches(int depth) const { return set_at(node_, tree_.branches_at(depth)); }
  COALIX_DEVICE GroupLevel& level(int depth) const {
    return *reinterpret_cast<GroupLevel*>(node_ + tree_.level_at(depth));
  }
  COALIX_DEVICE const Word* conflicts_of(int column) const {
    return reinterpret_cast<const Word*>(tree_.conflicts.data()) + column * words_;
  }

  [[nodiscard]] COALIX_DEVICE bool owns(unsigned column) const {
    return static_cast<int>(column / kBits % team_.size()) == team_.rank();
  }
  COALIX_DEVICE static void erase(Word* set, unsigned column) {
    set[column / kBits] &= ~(Word{1} << column % kBits);
  }

  /// −1 for an empty set.
  COALIX_DEVICE int last_of(const Word* set) const {
    int last = -1;
    for (int w = team_.rank(); w < words_; w += team_.size()) {
      if (set[w] != 0) last = w * kBits + Team::highest(set[w]);
    }
    return -team_.least(-last);
  }

  /// Adds a level in which the column is taken, and all that fit are branches. Returns its value.
  COALIX_DEVICE int take(int column) {
    const int above = depth_ - 1;
    const int value = level(above).value + tree_.values[column];
    if (owns(column)) {
      erase(fitting(above), column);
      erase(branches(above), column);
    }
    for (int w = team_.rank(); w < words_; w += team_.size()) {
      branches(depth_)[w] = fitting(depth_)[w] = fitting(above)[w] & ~conflicts_of(column)[w];
    }
    if (team_.rank() == 0) {
      level(above).column = column;
      level(depth_).value = value;
    }
    team_.sync();
    ++depth_;
    return value;
  }

  /// Takes columns out of a set, of which no solution can have more than `gap` in all.
  COALIX_DEVICE void cover(Word* set, int gap) {
    for (int w = team_.rank(); w < words_; w += team_.size()) {
      for (Word rest = set[w]; rest != 0; rest &= rest - 1) {
        const int column = w * kBits + Team::lowest(rest);
        at_.left[column] = tree_.values[column] > 0 ? tree_.values[column] : 0;
      }
    }
    for (;;) {
      int end = team_.rank();
      int part = INT_MAX;
      for (int column = team_.narrow(set, set, at_.candidates, words_); column != INT_MAX;
           column = team_.narrow(at_.candidates, conflicts_of(column), at_.candidates, words_)) {
        if (!owns(column)) continue;
        at_.group[end] = static_cast<std::uint16_t>(column);
        end += team_.size();
        part = at_.left[column] < part ? at_.left[column] : part;
      }
      part = team_.least(part);
      if (part > gap) return;
      gap -= part;
      for (int k = team_.rank(); k < end; k += team_.size()) {
        const int column = at_.group[k];
        at_.left[column] -= part;
        if (at_.left[column] == 0) erase(set, column);
      }
    }
  }

  /// Gives away the lower half of the highest branches, if there are any.
  COALIX_DEVICE bool split(NodeWord* spare) {
    int depth = 0;
    while (depth < depth_ && last_of(branches(depth)) < 0) ++depth;
    if (depth == depth_) return false;
    const int first = team_.narrow(branches(depth), branches(depth), at_.candidates, words_);
    const int middle = (first + last_of(branches(depth))) / 2;
    team_.sync();
    for (int i = team_.rank(); i < tree_.fitting_at(depth); i += team_.size()) {
      spare[i] = i == 0 ? depth + 1 : node_[i];
    }
    for (int w = team_.rank(); w < words_; w += team_.size()) {
      Word lower = w < middle / kBits ? ~Word{0} : 0;
      if (w == middle / kBits) lower = ~Word{0} >> (kBits - 1 - middle % kBits);
      const Word given = branches(depth)[w] & lower;
      const Word kept = branches(depth)[w] &= ~lower;
      set_at(spare, tree_.branches_at(depth))[w] = given;
      set_at(spare, tree_.fitting_at(depth))[w] = fitting(depth)[w] & ~kept;
    }
    return true;
  }

  const GroupTree& tree_;
  const GroupScratch<Team> at_;
  Team& team_;
  NodeWord* node_;
  int words_;
  int depth_;
};
