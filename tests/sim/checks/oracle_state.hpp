#pragma once

#include "isa/program/instruction.hpp"

#include <boost/dynamic_bitset.hpp>

#include <map>
#include <memory>
#include <set>
#include <utility>

// What the oracle remembers. It is all plain sets, where the race checker has clocks.
namespace stagesim::checks_test::oracle {

/// A stretch is what one work-item does between two of its synchronisations, or one side of one copy.
using Stretch = std::size_t;

class Stretches {
public:
    bool has(Stretch stretch) const { return stretch < bits_.size() && bits_[stretch]; }
    void add(Stretch stretch) {
        bits_.resize(std::max(bits_.size(), stretch + 1));
        bits_.set(stretch);
    }
    void add(Stretches other) {
        level(other);
        bits_ |= other.bits_;
    }
    void keep_only(Stretches other) {
        level(other);
        bits_ &= other.bits_;
    }

private:
    void level(Stretches& other) {
        bits_.resize(std::max(bits_.size(), other.bits_.size()));
        other.bits_.resize(bits_.size());
    }

    boost::dynamic_bitset<> bits_;
};

/// The stretches that are ordered before some point, for each kind of memory.
struct Accesses {
    Stretches local;
    Stretches global;
    /// Those that a proxy fence has also ordered before bulk copies.
    Stretches proxied_local;
    Stretches proxied_global;
    /// Those that were waited for, even if by a relaxed operation.
    Stretches awaited;

    void add(const Accesses& other, std::uint32_t fences) {
        if (fences != 0) {
            awaited.add(other.awaited);
        }
        if ((fences & isa::local_fence) != 0) {
            local.add(other.local);
            proxied_local.add(other.proxied_local);
        }
        if ((fences & isa::global_fence) != 0) {
            global.add(other.global);
            proxied_global.add(other.proxied_global);
        }
    }
    const Stretches& in(isa::Space space) const { return space == isa::Space::local ? local : global; }
};

/// A sequentially consistent fence by its number, with a scope in which it acts.
using ScopedFence = std::pair<std::size_t, isa::Scope>;

/// All that happens before some point.
struct Past : Accesses {
    std::set<ScopedFence> fences_before;
    /// The fences before the writes that were read before this point.
    std::set<ScopedFence> fences_observed;

    void add(const Past& other, std::uint32_t fences = isa::all_fences) {
        Accesses::add(other, fences);
        if (fences != 0) {
            fences_before.insert(other.fences_before.begin(), other.fences_before.end());
            fences_observed.insert(other.fences_observed.begin(), other.fences_observed.end());
        }
    }
    void add(Stretch stretch) {
        local.add(stretch);
        global.add(stretch);
        awaited.add(stretch);
    }
};

/// What a fence or a releasing write lets an atomic write hand over.
struct ReleaseHead {
    Past past;
    isa::Scope scope = isa::Scope::device;
    std::uint32_t fences = isa::all_fences;
    /// Set for a write, which serves only later writes to the same variable.
    std::optional<std::uint64_t> address;
};

/// One write of a variable's present release sequence, or what a read took from it, within one scope.
struct Offer {
    isa::Scope scope = isa::Scope::device;
    std::uint64_t group = 0;
    std::uint32_t wavefront = 0;
    /// The fence flags of the memory that the variable hands over.
    std::uint32_t fences = isa::all_fences;
    Past past;
    std::set<ScopedFence> fences_before;
};

/// Work-items that wait for each other. Each learns what all brought when it goes on.
struct Meeting {
    Past brought;
    std::uint64_t arrivals = 0;
    bool is_over = false;
    bool spans_wavefronts = false;
};

struct Item {
    Past past;
    /// The part of its past that has come to it through a synchronisation with others.
    Past shared_past;
    std::optional<Stretch> stretch;
    std::shared_ptr<Meeting> meeting;

    std::vector<ReleaseHead> release_heads;
    std::vector<Offer> offers_read;

    /// All its copies so far, and as they stood at each commit.
    Past copies;
    Past bulk_reads;
    Past bulk_copies;
    std::vector<Past> commits;
    std::vector<Past> bulk_read_commits;
    std::vector<Past> bulk_commits;
    /// What it stored in private memory: lists of events are found here.
    std::map<std::uint64_t, std::uint64_t> private_words;
};

struct Phase {
    /// A stretch for each arrival, and for each test that saw the phase end.
    std::vector<Stretch> arrivals;
    std::vector<Stretch> tests;
    bool has_copies = false;
    Past published;
};

struct Mbarrier {
    std::int64_t expected = 0;
    std::int64_t pending = 0;
    std::int64_t bytes = 0;
    Past gathered;
    Past bulk_copies;
    /// The announcements of bytes that no arrival is ordered after yet.
    std::vector<Stretch> announcements;
    Phase present;
    std::vector<Phase> completed;

    void settle() {
        if (pending != 0 || bytes != 0) {
            return;
        }
        pending = expected;
        gathered.add(std::exchange(announcements, {}).empty() ? bulk_copies : Past{});
        present.published = gathered;
        completed.push_back(std::exchange(present, {}));
    }
};

struct NamedBarrier {
    std::shared_ptr<Meeting> meeting;
    /// The stretches in which work-items arrived, by their wavefront: this time, and the time before.
    std::map<std::uint32_t, std::vector<Stretch>> present;
    std::map<std::uint32_t, std::vector<Stretch>> previous;
    std::set<std::uint32_t> unordered_wavefronts;
};

struct Touch {
    Stretch stretch = 0;
    const isa::Instruction* instruction = nullptr;
    std::uint64_t group = 0;
    std::uint32_t item = 0;
    bool writes = false;
    bool raises_flag = false;
    bool is_copy = false;
};

struct Byte {
    std::vector<Touch> reads;
    std::vector<Touch> writes;
    bool is_polled = false;
};

struct Group {
    std::vector<Item> items;
    Past left_behind;
    /// What has come to some work-item through more than a wavefront barrier.
    Past widely_known;
    std::shared_ptr<Meeting> barrier;
    std::map<std::pair<unsigned, std::uint64_t>, std::shared_ptr<Meeting>> warp_barriers;
    std::map<std::uint64_t, NamedBarrier> named_barriers;
    std::map<std::uint64_t, Mbarrier> mbarriers;
    std::map<std::uint64_t, Past> events;
    std::map<std::uint64_t, std::vector<Offer>> local_offers;
    std::map<std::uint64_t, Byte> local_bytes;
};

} // namespace stagesim::checks_test::oracle
