#include "sim/timing/trace/access_rules.hpp"

#include <boost/container/small_vector.hpp>

#include <bit>

namespace stagesim::sim::trace {
namespace {

constexpr unsigned most_lanes = 64;
using Words = boost::container::small_vector<std::uint64_t, most_lanes>;

/// The mask of `count` lanes from `first` on.
std::uint64_t lane_window(unsigned first, unsigned count) {
    return (count >= most_lanes ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1) << first;
}

/// Whether every lane has the address of the lane whose number differs in `bit`, if that one is active.
bool lanes_pair_up(const LaneAccess& access, unsigned bit) {
    for (std::uint64_t rest = access.lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = std::countr_zero(rest);
        const unsigned partner = lane ^ bit;
        if ((access.lanes >> partner & 1) != 0 && access.addresses[lane] != access.addresses[partner]) {
            return false;
        }
    }
    return true;
}

/// The busiest bank sets the time.
unsigned passes_of_busiest_bank(const Words& words, unsigned banks, bool shares_words) {
    std::array<std::uint16_t, most_lanes> load{};
    std::array<std::uint64_t, most_lanes> first_word; // NOLINT: read only where `load` is not zero
    Words later_words;
    unsigned passes = 1;
    for (const std::uint64_t word : words) {
        const unsigned bank = word & (banks - 1);
        if (load[bank] == 0) {
            load[bank] = 1;
            first_word[bank] = word;
        } else if (!shares_words ||
                   (word != first_word[bank] && std::ranges::find(later_words, word) == later_words.end())) {
            later_words.push_back(word);
            passes = std::max<unsigned>(passes, ++load[bank]);
        }
    }
    return passes;
}

/// The usual case, found quickly: no two of these lanes want different words of one bank.
bool is_free_of_conflicts(const BankRules& rules, const LaneAccess& access, std::uint64_t lanes) {
    const unsigned word_shift = std::countr_zero(rules.bank_bytes);
    std::array<std::uint64_t, most_lanes> last_word; // NOLINT: read only where it was written
    for (std::uint64_t rest = lanes; rest != 0; rest &= rest - 1) {
        const std::uint64_t word = access.addresses[std::countr_zero(rest)] >> word_shift;
        last_word[word & (rules.banks - 1)] = word;
    }
    std::uint64_t differences = 0;
    for (std::uint64_t rest = lanes; rest != 0; rest &= rest - 1) {
        const std::uint64_t word = access.addresses[std::countr_zero(rest)] >> word_shift;
        differences |= last_word[word & (rules.banks - 1)] ^ word;
    }
    return differences == 0;
}

/// Each pass serves every lane on one word, and one lane in each other bank.
unsigned passes_with_one_broadcast(Words& words, unsigned banks) {
    unsigned passes = 0;
    for (; !words.empty(); ++passes) {
        const std::uint64_t broadcast = words.front();
        std::uint64_t taken_banks = 0;
        std::size_t left = 0;
        for (const std::uint64_t word : words) {
            const std::uint64_t bank = std::uint64_t{1} << (word & (banks - 1));
            if (word != broadcast && (taken_banks & bank) != 0) {
                words[left++] = word;
            }
            taken_banks |= bank;
        }
        words.resize(left);
    }
    return passes;
}

/// Collects the requests for pieces of memory that come in rising order.
class RequestList {
public:
    RequestList(const CoalescingRules& rules, std::vector<Request>& requests)
        : requests_(requests), first_(requests.size()), line_shift_(std::countr_zero(rules.line_bytes)),
          sector_shift_(std::countr_zero(rules.transaction_bytes)) {}

    /// `lanes` is the number of lanes that access this piece.
    void add(std::uint64_t address, unsigned bytes, unsigned lanes) {
        const std::uint64_t line_bytes = std::uint64_t{1} << line_shift_;
        while (bytes > 0) {
            const std::uint64_t line = address >> line_shift_;
            const std::uint64_t offset = address & (line_bytes - 1);
            const unsigned here = std::min<std::uint64_t>(bytes, line_bytes - offset);
            if (requests_.size() == first_ || requests_.back().line != line) {
                requests_.push_back({line});
            }
            Request& request = requests_.back();
            const unsigned first_sector = offset >> sector_shift_;
            const unsigned last_sector = (offset + here - 1) >> sector_shift_;
            if ((request.sectors >> first_sector & 1) == 0) {
                sector_rounds_ = 0;
            }
            if (lanes > sector_rounds_) {
                request.rounds += lanes - sector_rounds_;
                sector_rounds_ = lanes;
            }
            request.sectors |= lane_window(first_sector, last_sector - first_sector + 1);
            request.bytes += here;
            bytes_ += here;
            address += here;
            bytes -= here;
        }
    }

    std::span<const Request> added() const { return std::span(requests_).subspan(first_); }
    unsigned bytes() const { return bytes_; }

private:
    std::vector<Request>& requests_;
    std::size_t first_;
    unsigned line_shift_;
    unsigned sector_shift_;
    unsigned sector_rounds_ = 0;
    unsigned bytes_ = 0;
};

Transactions coalesce_segments(const CoalescingRules& rules, const LaneAccess& access, std::uint64_t lanes,
                               std::vector<Request>& requests) {
    Words addresses;
    for (; lanes != 0; lanes &= lanes - 1) {
        addresses.push_back(access.addresses[std::countr_zero(lanes)]);
    }
    if (!std::ranges::is_sorted(addresses)) {
        std::ranges::sort(addresses);
    }
    RequestList list(rules, requests);
    for (std::size_t first = 0, end = 1; first < addresses.size(); first = end++) {
        while (end < addresses.size() && addresses[end] == addresses[first]) {
            ++end;
        }
        list.add(addresses[first], access.bytes, end - first);
    }
    Transactions transactions{.ideal =
                                  (list.bytes() + rules.transaction_bytes - 1) / rules.transaction_bytes};
    for (const Request& request : list.added()) {
        transactions.count += std::popcount(request.sectors);
    }
    transactions.ideal = std::min(transactions.ideal, transactions.count);
    return transactions;
}

/// The aligned block whose elements these lanes take in order, if they do.
std::optional<std::uint64_t> block_in_order(const CoalescingRules& rules, const LaneAccess& access,
                                            std::uint64_t lanes) {
    const auto block_of = [&](unsigned lane) {
        return access.addresses[lane] - lane % rules.window_lanes * access.bytes;
    };
    const std::uint64_t block = block_of(std::countr_zero(lanes));
    bool is_in_order =
        access.bytes >= sizeof(std::uint32_t) && block % (rules.window_lanes * access.bytes) == 0;
    for (std::uint64_t rest = lanes; rest != 0; rest &= rest - 1) {
        is_in_order = is_in_order && block_of(std::countr_zero(rest)) == block;
    }
    return is_in_order ? std::optional(block) : std::nullopt;
}

/// Compute capability 1.0: lanes coalesce only if they access one aligned block in order. Otherwise each lane
/// takes its own transaction.
Transactions coalesce_in_order(const CoalescingRules& rules, const LaneAccess& access, std::uint64_t lanes,
                               std::vector<Request>& requests) {
    const unsigned block_bytes = rules.window_lanes * access.bytes;
    const std::size_t before = requests.size();
    if (const std::optional<std::uint64_t> block = block_in_order(rules, access, lanes)) {
        RequestList(rules, requests).add(*block, block_bytes, 1);
    } else {
        for (; lanes != 0; lanes &= lanes - 1) {
            RequestList(rules, requests).add(access.addresses[std::countr_zero(lanes)], access.bytes, 1);
        }
    }
    const auto count = static_cast<unsigned>(requests.size() - before);
    return {count, std::min(count, (block_bytes + rules.line_bytes - 1) / rules.line_bytes)};
}

/// How an access is cut into rounds, each of which takes one pass unless it has conflicts.
struct Rounds {
    Rounds(const BankRules& rules, const LaneAccess& access, BankUse use)
        : word_shift(std::countr_zero(rules.bank_bytes)),
          lane_words((access.bytes + rules.bank_bytes - 1) >> word_shift),
          words_at_once(rules.wide == BankRules::Wide::word_by_word ? 1 : lane_words),
          window(std::max(rules.window_lanes / std::bit_ceil(words_at_once), 1U)),
          has_one_broadcast(rules.broadcasts_one_word && use == BankUse::load) {
        if (rules.wide == BankRules::Wide::paired_lanes && use == BankUse::load && lane_words > 1 &&
            (lanes_pair_up(access, 1) || lanes_pair_up(access, 2))) {
            window *= 2;
        }
    }

    /// Calls `visit` with each lane of a round, and each word that it wants.
    template <class Visitor>
    void for_each_word(const LaneAccess& access, std::uint64_t lanes, unsigned part, Visitor visit) const {
        for (; lanes != 0; lanes &= lanes - 1) {
            const unsigned lane = std::countr_zero(lanes);
            for (unsigned next = 0; next < words_at_once; ++next) {
                visit(lane, (access.addresses[lane] >> word_shift) + part + next);
            }
        }
    }

    unsigned word_shift;
    unsigned lane_words;
    unsigned words_at_once;
    unsigned window;
    bool has_one_broadcast;
};

/// Puts a lane's word into the first of a round's passes that can take it.
void serve_word(const BankRules& rules, Service wanted, bool has_one_broadcast, BankUse use,
                std::vector<Pass>& round) {
    for (Pass& pass : round) {
        const auto rival =
            std::ranges::find(pass.words, rules.bank_of(wanted.address),
                              [&](const Service& word) { return rules.bank_of(word.address); });
        if (rival == pass.words.end()) {
            pass.words.push_back(wanted);
            return;
        }
        const bool may_share = has_one_broadcast ? rival == pass.words.begin() : use != BankUse::atomic;
        if (may_share && rival->address == wanted.address) {
            rival->lanes |= wanted.lanes;
            return;
        }
    }
    round.push_back({{wanted}, !round.empty()});
}

/// Adds a transaction for each sector that these lanes' requests ask for, or else one for each request.
void list_requests(const CoalescingRules& rules, const LaneAccess& access, std::uint64_t lanes,
                   std::span<const Request> requests, std::vector<Service>& transactions) {
    for (const Request& request : requests) {
        for (std::uint32_t rest = request.sectors; rest != 0;) {
            const unsigned first = std::countr_zero(rest);
            const unsigned sectors = rules.needs_lane_order ? std::popcount(rest) : 1;
            Service service{request.line * rules.line_bytes + std::uint64_t{first} * rules.transaction_bytes,
                            sectors * rules.transaction_bytes};
            for (std::uint64_t others = lanes; others != 0; others &= others - 1) {
                const std::uint64_t address = access.addresses[std::countr_zero(others)];
                const bool overlaps =
                    address < service.address + service.bytes && service.address < address + access.bytes;
                service.lanes |= overlaps ? lane_window(std::countr_zero(others), 1) : 0;
            }
            transactions.push_back(service);
            rest &= ~lane_window(first, sectors);
        }
    }
}

BankRules::Wide wide_rule(std::string_view name) {
    if (name == "word_by_word") {
        return BankRules::Wide::word_by_word;
    }
    return name == "paired_lanes" ? BankRules::Wide::paired_lanes : BankRules::Wide::fewer_lanes;
}

} // namespace

std::uint64_t served_lanes(const isa::Instruction& access, std::uint64_t active) {
    const unsigned rows = access.attributes.matrix_lanes;
    const std::uint64_t lanes = rows != 0 ? active & lane_window(0, rows) : active;
    return access.attributes.is_aggregated ? lanes & ~(lanes - 1) : lanes;
}

isa::Opcode access_kind(const isa::Instruction& access) {
    if (access.opcode == isa::Opcode::atomic && access.attributes.operation == isa::Operation::load) {
        return isa::Opcode::load;
    }
    if (access.opcode == isa::Opcode::atomic && access.attributes.operation == isa::Operation::store) {
        return isa::Opcode::store;
    }
    return access.opcode;
}

Banking banking_of(const devices::Device& device, const isa::Instruction& access, bool is_result_used) {
    const isa::Opcode kind = access_kind(access);
    const isa::Operation operation = access.attributes.operation;
    if (kind != isa::Opcode::atomic) {
        // The rows of two core matrices never share a pass, as the lanes of a load can.
        return {kind == isa::Opcode::load && !isa::moves_core_rows(access) ? BankUse::load : BankUse::store};
    }
    const bool only_counts =
        operation == isa::Operation::add && !is_result_used && access.operands[1] == isa::Value::i32(1);
    if (only_counts && device.local_counts_in_one_pass) {
        return {BankUse::store};
    }
    const bool is_retried = isa::component_type(access) != isa::Type::i32 && !isa::info(operation).only_moves;
    return {BankUse::atomic, is_retried ? device.local_retried_atomic_passes : 1};
}

BankRules::BankRules(const devices::Device& device)
    : banks(device.local_banks), bank_bytes(device.local_bank_bytes), window_lanes(device.local_window_lanes),
      wide(wide_rule(device.local_wide_access)), broadcasts_one_word(device.local_broadcast == "one_word") {}

Passes bank_passes(const BankRules& rules, const LaneAccess& access, BankUse use) {
    const Rounds rounds(rules, access, use);
    Passes passes;
    Words words;
    for (unsigned first = 0; first < most_lanes && (access.lanes >> first) != 0; first += rounds.window) {
        const std::uint64_t lanes = access.lanes & lane_window(first, rounds.window);
        if (lanes != 0 && rounds.lane_words == 1 && use != BankUse::atomic && !rules.broadcasts_one_word &&
            is_free_of_conflicts(rules, access, lanes)) {
            passes = {passes.count + 1, passes.ideal + 1};
            continue;
        }
        for (unsigned part = 0; lanes != 0 && part < rounds.lane_words; part += rounds.words_at_once) {
            words.clear();
            rounds.for_each_word(access, lanes, part,
                                 [&](unsigned /*lane*/, std::uint64_t word) { words.push_back(word); });
            passes.ideal += 1;
            passes.count += rounds.has_one_broadcast
                                ? passes_with_one_broadcast(words, rules.banks)
                                : passes_of_busiest_bank(words, rules.banks, use != BankUse::atomic);
        }
    }
    return passes;
}

std::vector<Pass> list_passes(const BankRules& rules, const LaneAccess& access, BankUse use) {
    const Rounds rounds(rules, access, use);
    std::vector<Pass> passes;
    for (unsigned first = 0; first < most_lanes; first += rounds.window) {
        const std::uint64_t lanes = access.lanes & lane_window(first, rounds.window);
        for (unsigned part = 0; part < rounds.lane_words; part += rounds.words_at_once) {
            std::vector<Pass> round;
            rounds.for_each_word(access, lanes, part, [&](unsigned lane, std::uint64_t word) {
                serve_word(rules, {word << rounds.word_shift, rules.bank_bytes, lane_window(lane, 1)},
                           rounds.has_one_broadcast, use, round);
            });
            passes.insert(passes.end(), round.begin(), round.end());
        }
    }
    return passes;
}

CoalescingRules::CoalescingRules(const devices::Device& device)
    : needs_lane_order(device.global_coalescing == "in_order"), window_lanes(device.global_window_lanes),
      transaction_bytes(device.global_transaction_bytes), line_bytes(device.global_line_bytes) {}

Transactions coalesce(const CoalescingRules& rules, const LaneAccess& access,
                      std::vector<Request>& requests) {
    Transactions total;
    for (unsigned first = 0; first < most_lanes && (access.lanes >> first) != 0;
         first += rules.window_lanes) {
        if (const std::uint64_t lanes = access.lanes & lane_window(first, rules.window_lanes); lanes != 0) {
            const Transactions window = rules.needs_lane_order
                                            ? coalesce_in_order(rules, access, lanes, requests)
                                            : coalesce_segments(rules, access, lanes, requests);
            total.count += window.count;
            total.ideal += window.ideal;
        }
    }
    return total;
}

std::vector<Service> list_transactions(const CoalescingRules& rules, const LaneAccess& access) {
    std::vector<Service> transactions;
    for (unsigned first = 0; first < most_lanes; first += rules.window_lanes) {
        const std::uint64_t window = access.lanes & lane_window(first, rules.window_lanes);
        const bool goes_lane_by_lane =
            window != 0 && rules.needs_lane_order && !block_in_order(rules, access, window);
        std::vector<Request> requests;
        if (!goes_lane_by_lane) {
            coalesce(rules, {access.addresses, window, access.bytes}, requests);
            list_requests(rules, access, window, requests, transactions);
        }
        for (std::uint64_t rest = goes_lane_by_lane ? window : 0; rest != 0; rest &= rest - 1) {
            const unsigned lane = std::countr_zero(rest);
            requests.clear();
            RequestList(rules, requests).add(access.addresses[lane], access.bytes, 1);
            list_requests(rules, access, lane_window(lane, 1), requests, transactions);
        }
    }
    return transactions;
}

void request_range(const CoalescingRules& rules, const StridedRange& range, std::vector<Request>& requests) {
    RequestList list(rules, requests);
    for (std::uint64_t piece = 0; piece < range.pieces; ++piece) {
        list.add(range.address + piece * range.stride, range.piece_bytes, 1);
    }
}

} // namespace stagesim::sim::trace
