#include "tests/support/catch.hpp"
#include "tools/support/process/process.hpp"

#include <csignal>

using stagesim::tools::process::ProcessResult;
using stagesim::tools::process::run_process;

TEST_CASE("a process gives its two streams and its status") {
    const ProcessResult result =
        run_process({"sh", "-c", "printf '%s' \"$0\"; echo oops >&2; exit 3", "a $b; c"});
    CHECK(result.output == "a $b; c");
    CHECK(result.errors == "oops\n");
    CHECK(result.status == 3);
    CHECK_FALSE(result.succeeded());
}

TEST_CASE("a process that misbehaves is ended, and the reason told") {
    const std::chrono::milliseconds moment(100);
    CHECK(run_process({"sleep", "60"}, {.timeout = moment}).ending == ProcessResult::Ending::timed_out);
    CHECK(run_process({"sh", "-c", "exec >&- 2>&-; sleep 60"}, {.timeout = moment}).ending ==
          ProcessResult::Ending::timed_out);
    CHECK(run_process({"yes"}, {.output_bytes = 1000}).ending == ProcessResult::Ending::wrote_too_much);
    const ProcessResult killed = run_process({"sh", "-c", "kill -TERM $$"});
    CHECK(killed.ending == ProcessResult::Ending::signalled);
    CHECK(killed.status == SIGTERM);
}

TEST_CASE("a child left behind does not hold the caller") {
    CHECK(run_process({"sh", "-c", "sleep 600 &"}, {.timeout = std::chrono::seconds(60)}).succeeded());
}

TEST_CASE("a missing program is named") {
    CHECK_THROWS_WITH(run_process({"no-such-program"}), ContainsSubstring("cannot start 'no-such-program'"));
}
