#pragma once

#include <stagesim/dsl/value.hpp>

// Each block is a C++ `for` whose body runs once, while it is recorded. The recorder notices a block that a
// C++ `break` or `return` left open.
namespace stagesim::dsl {
namespace detail {

/// Runs its C++ `for` twice: once for the block after If, and once for the block after Else.
class Branch {
public:
    explicit Branch(const Condition& condition) : block_(open_if(condition)) {}

    bool is_open() const { return passes_ < 2; }
    bool is_first_pass() const { return passes_ == 0; }
    void end_pass() {
        if (passes_++ == 0) {
            block_ = open_else(block_);
        } else {
            close_if(block_);
        }
    }

private:
    unsigned block_;
    unsigned passes_ = 0;
};

class Loop {
public:
    explicit Loop(unsigned block) : block_(block) {}

    bool is_open() const { return is_open_; }
    bool test(const Condition& condition) const {
        leave_loop_unless(condition);
        return is_open_;
    }
    void close() {
        close_loop(block_);
        is_open_ = false;
    }

private:
    unsigned block_;
    bool is_open_ = true;
};

template <class T>
class CountedLoop : public Loop {
public:
    CountedLoop(unsigned block, Handle index) : Loop(block), index_(index) {}

    Value<T> index() const { return Value<T>(index_); }

private:
    Handle index_;
};

consteval bool is_one_word(std::string_view text) {
    return text.find_first_of(" ;=") == std::string_view::npos;
}

template <class Begin, class End, class Step = int>
auto count(const char* name, Where where, Begin&& begin, End&& end, Step&& step = 1) {
    static_assert(IntegerValue<Begin> && IntegerValue<End> && IntegerValue<Step>,
                  "stagesim: For counts in integers: For(i, begin, end) or For(i, begin, end, step). For any "
                  "other loop, use a Var and While.");
    constexpr bool has_kernel_bound = KernelValue<Begin> || KernelValue<End>;
    using T = std::conditional_t<has_kernel_bound, Promoted<Common<Begin, End>>, int>;
    Handle index;
    const unsigned block =
        open_counted_loop(name,
                          {As<T>(std::forward<Begin>(begin), where), As<T>(std::forward<End>(end), where),
                           As<T>(std::forward<Step>(step), where)},
                          where, index);
    return CountedLoop<T>(block, index);
}

} // namespace detail

/// `#pragma unroll` for the For or While that follows: by a factor, or else fully. 1 forbids unrolling.
inline void unroll(std::uint32_t factor = ~std::uint32_t{0}, detail::Where where = detail::Where::current()) {
    detail::hint_unroll(factor, where);
}

} // namespace stagesim::dsl

#define STAGESIM_HERE ::std::source_location::current()
#define STAGESIM_PASTE(a, b) a##b
// Nested blocks get names of their own, so that -Wshadow stays quiet.
#define STAGESIM_BLOCK_NAME(number) STAGESIM_PASTE(stagesim_block_, number)

// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are declared names.
#define STAGESIM_IF(block, ...)                                                                              \
    for (::stagesim::dsl::detail::Branch block((__VA_ARGS__)); block.is_open(); block.end_pass())            \
        if (block.is_first_pass())
#define STAGESIM_WHILE(block, ...)                                                                           \
    for (::stagesim::dsl::detail::Loop block(::stagesim::dsl::detail::open_loop(STAGESIM_HERE));             \
         block.is_open() && block.test((__VA_ARGS__)); block.close())
#define STAGESIM_REQUIRE_NAME(counter)                                                                       \
    [] {                                                                                                     \
        static_assert(                                                                                       \
            ::stagesim::dsl::detail::is_one_word(#counter),                                                  \
            "stagesim: For takes a name and its bounds, with commas: For(i, 0, n) or For(i, 0, n, step).");  \
    }()
#define STAGESIM_FOR(block, counter, ...)                                                                    \
    for (auto block = (STAGESIM_REQUIRE_NAME(counter),                                                       \
                       ::stagesim::dsl::detail::count(#counter, STAGESIM_HERE, __VA_ARGS__));                \
         block.is_open(); block.close())                                                                     \
        if ([[maybe_unused]] auto counter = block.index(); true)
// NOLINTEND(bugprone-macro-parentheses)

#define If(...) STAGESIM_IF(STAGESIM_BLOCK_NAME(__COUNTER__), __VA_ARGS__)
#define Else else
#define While(...) STAGESIM_WHILE(STAGESIM_BLOCK_NAME(__COUNTER__), __VA_ARGS__)
/// For(i, begin, end) or For(i, begin, end, step). A negative constant step counts down while `i > end`.
#define For(counter, ...) STAGESIM_FOR(STAGESIM_BLOCK_NAME(__COUNTER__), counter, __VA_ARGS__)
#define Break ::stagesim::dsl::detail::jump(::stagesim::dsl::detail::Jump::out_of_loop, STAGESIM_HERE)
#define Continue ::stagesim::dsl::detail::jump(::stagesim::dsl::detail::Jump::to_next_pass, STAGESIM_HERE)
/// Ends the work-item, even from inside a helper.
#define Return ::stagesim::dsl::detail::jump(::stagesim::dsl::detail::Jump::out_of_kernel, STAGESIM_HERE)
