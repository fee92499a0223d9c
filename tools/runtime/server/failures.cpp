#include "tools/runtime/server/failures.hpp"

#include "sim/findings/kind.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::tools::server {

using sim::findings::Kind;

protocol::FailureNumber Failures::add(const protocol::NoteFailure& request) {
    Failure& failure = failures_.emplace_back(Failure{request});
    for (protocol::Address& address : failure.note.unwritten) {
        const sim::memory::Allocation* const allocation = process_.context->memory.find(address);
        address = allocation == nullptr
                      ? 0
                      : (allocation->parent != nullptr ? allocation->parent : allocation)->address();
    }
    if (!request.unwritten.empty()) {
        owing_.push_back(failures_.size() - 1);
    }
    if (request.bad_address != 0) {
        failure.misuse = misuse_of_memory(request);
    }
    return {failures_.size()};
}

void Failures::excuse(const protocol::NoteHandled& request) {
    if (!process_.sites.discards_status(request.site)) {
        failures_.at(request.failure - 1).is_excused = true;
    }
}

bool Failures::is_owed(protocol::Address address) const {
    return std::ranges::any_of(owing_, [&](std::size_t index) {
        return std::ranges::count(failures_[index].note.unwritten, address) != 0;
    });
}

void Failures::follow(const sim::memory::TouchLog& touches) {
    std::erase_if(owing_, [&](std::size_t index) {
        bool reads = false;
        for (const auto& [part, bytes] : touches.parts) {
            if (std::ranges::count(failures_[index].note.unwritten, part.address) == 0) {
                continue;
            }
            // The program has tried again, or gone another way.
            if (part.touch != sim::memory::Touch::read) {
                return true;
            }
            reads = true;
        }
        failures_[index].is_result_used |= reads;
        return false;
    });
}

Finding Failures::misuse_of_memory(const protocol::NoteFailure& note) const {
    const bool was_freed = process_.context->memory.was_freed(note.bad_address);
    Finding finding = sim::findings::finding_of(was_freed ? Kind::use_after_free : Kind::out_of_bounds);
    const std::string call = process_.sites.describe(note.site);
    const std::string allocation = allocations_.describe(note.bad_address);
    if (was_freed) {
        finding.message = fmt::format("{} uses {}, which have been freed", call, allocation);
    } else if (process_.context->memory.find(note.bad_address) == nullptr) {
        finding.message =
            fmt::format("{} is given the address {:#x}, which lies in no allocation", call, note.bad_address);
    } else {
        finding.message = fmt::format("{} touches {} from byte {} of {}", call,
                                      sim::report::counted(note.bad_bytes, "byte"),
                                      isa::offset_of(note.bad_address), allocation);
    }
    finding.explanation = fmt::format("The call fails with {}, and does nothing. {}", note.status,
                                      was_freed ? "Free the memory once, after its last use."
                                                : "Mend the size or the offset: they count bytes.");
    process_.sites.add_location(note.site, "call", finding.locations);
    allocations_.add_locations(note.bad_address, finding.locations);
    return finding;
}

Finding Failures::ignored_call(const Failure& failure) const {
    const protocol::NoteFailure& note = failure.note;
    Finding finding = sim::findings::finding_of(Kind::api_error);
    finding.message = fmt::format(
        "{} failed with {}, and the program {}{}{}", process_.sites.describe(note.site), note.status,
        failure.is_result_used ? "went on to use its results" : "never looked at that",
        note.cause.empty() ? "" : ": ", note.cause);
    finding.explanation =
        process_.is_cuda && !note.returns_status
            ? "A launch that fails does nothing, and says so only through cudaGetLastError. Mend the cause, "
              "and check after each launch."
            : "A call that fails does nothing. Mend the cause, and check the status of each call.";
    process_.sites.add_location(note.site, "call", finding.locations);
    return finding;
}

void Failures::conclude(bool has_succeeded) {
    for (const Failure& failure : failures_) {
        const protocol::NoteFailure& note = failure.note;
        // CUDA programs are compiled here, and optimised, so their code shows whether they look. Others may
        // store a status and never read it.
        const bool is_ignored =
            !failure.is_excused && (!note.returns_status || process_.sites.discards_status(note.site) ||
                                    (!process_.is_cuda && failure.is_result_used));
        // OpenCL promises to refuse such a call, so a program may count on that. CUDA does not.
        if (failure.misuse && (process_.is_cuda || is_ignored || !has_succeeded)) {
            process_.verdict.add(*failure.misuse);
        } else if (is_ignored) {
            process_.verdict.add(ignored_call(failure));
        }
    }
    if (!has_succeeded && !failures_.empty()) {
        const protocol::NoteFailure& last = failures_.back().note;
        process_.verdict.add_note(fmt::format("The last call that failed was {}, with {}{}{}.",
                                              process_.sites.describe(last.site), last.status,
                                              last.cause.empty() ? "" : ": ", last.cause));
    }
}

} // namespace stagesim::tools::server
