#include "sim/inputs/text.hpp"
#include "sim/report/escaping.hpp"
#include "sim/report/json.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tests/sim/report/samples.hpp"
#include "tests/support/catch.hpp"

#include <random>

namespace stagesim::tests {
namespace {

/// Counts every character as one column.
std::size_t widest_line(const std::string& text) {
    std::ptrdiff_t widest = 0;
    for (std::ptrdiff_t width = 0; const char letter : text) {
        const bool continues_character = (letter & 0xc0) == 0x80;
        width = letter == '\n' ? 0 : width + (continues_character ? 0 : 1);
        widest = std::max(widest, width);
    }
    return widest;
}

Report report_full_of(const std::string& text) {
    Report report = sample_profile();
    report.kernel = report.file = report.device = report.printed = text;
    report.notes = {text};
    const FindingLocation place{text, 3, text, text};
    report.findings = {{text, Severity::error, text, text, 2, {place, place}, Fix{text, place}}};
    for (InstructionProfile& row : report.profile->instructions) {
        row.text = row.file = row.opcode = text;
    }
    return report;
}

TEST_CASE("any bytes in users' text give 80 columns without control codes, and valid JSON") {
    const std::vector<std::string> pieces{"a",        "longword", " ",    "\t",       "\n", "\r",
                                          "\x1b[2J",  "\xc2\x9b", "é",    "\xff",     "\"", "\\",
                                          "\xe2\x82", "{0}",      {'\0'}, "</script>"};
    std::mt19937 random(1);
    for (int trial = 0; trial < 40; ++trial) {
        std::string text;
        for (int piece = 0; piece < trial * 3; ++piece) {
            text += pieces[random() % pieces.size()];
        }
        const Report report = report_full_of(text);
        const std::string shown = to_text(report, {.is_full = trial % 2 == 0});
        CHECK(widest_line(shown) <= 80);
        CHECK(shown.find_first_of(std::string("\x1b\r\t\xff\x9b\0", 6)) == std::string::npos);
        CHECK(sim::report::Json::accept(to_json(report)));
        CHECK(sim::report::Json::accept(to_sarif(report)));
    }
}

TEST_CASE("a sample's caveat is in the text and in the JSON") {
    Report report = sample_profile();
    CHECK_THAT(to_text(report), !ContainsSubstring("Caution"));
    report.profile->sampling.caveat = "Long groups may be missed.";
    CHECK_THAT(to_text(report), ContainsSubstring("Caution     Long groups may be missed."));
    CHECK(sim::report::Json::parse(to_json(report))["profile"]["sampling"]["caveat"] ==
          "Long groups may be missed.");
}

TEST_CASE("wide characters take two columns") {
    CHECK(sim::report::fitted("核函数", 8) == "核函数  ");
    CHECK(sim::report::fitted("核函数核函数", 8) == "核函... ");
}

TEST_CASE("colour appears only on request") {
    CHECK_THAT(to_text(sample_findings(), {.uses_colour = true}), ContainsSubstring("\x1b[1;31merror"));
    CHECK_THAT(to_text(sample_findings()), !ContainsSubstring("\x1b"));
}

TEST_CASE("many findings and a huge kernel still give a short report") {
    Report report = sample_profile();
    report.findings.assign(5000, sample_findings().findings[0]);
    std::vector<InstructionProfile>& rows = report.profile->instructions;
    for (unsigned index = 0; index < 5000; ++index) {
        rows.push_back(rows[1]);
        rows.back().line = index % 500;
    }
    const std::string text = to_text(report);
    CHECK(std::ranges::count(text, '\n') < 36);
    CHECK_THAT(text, ContainsSubstring("Not shown: 4,997 data-race") && ContainsSubstring("Main cause"));
    report.findings.clear();
    CHECK(std::ranges::count(to_text(report), '\n') < 100);
    CHECK_THAT(to_text(report), ContainsSubstring("5,003 instructions"));
}

TEST_CASE("the report says how far its verdict goes") {
    Report report = sample_profile();
    CHECK_THAT(to_text(report), ContainsSubstring("holds for this launch"));
    report.checked = false;
    CHECK_THAT(to_text(report),
               ContainsSubstring("not checked") && !ContainsSubstring("holds for this launch"));
    report = sample_findings();
    report.finished = false;
    report.interrupted = true;
    CHECK_THAT(to_text(report), ContainsSubstring("partial"));
}

TEST_CASE("the main cause is the stall that nothing hid, unless the schedulers are busy") {
    Profile profile = *sample_profile().profile;
    profile.total.stalls[Stall::barrier] = 9'000'000;
    const sim::report::MainCause cause = sim::report::main_cause(profile);
    CHECK(cause.reason == Stall::global_memory);
    CHECK(cause.share == 0.9);
    CHECK(cause.waiting.line == 5);
    CHECK(cause.awaited.source == "int value = in[get_global_id(0)];");
    profile.instructions[1].causes[0].cycles = 10;
    CHECK(sim::report::main_cause(profile).awaited.line == 5);
    profile.utilization = {{"issue", 0.9}};
    CHECK(sim::report::main_cause(profile).name() == "issue");
}

TEST_CASE("a close second cause and a saturated part of the device are named") {
    Report report = sample_profile();
    CHECK_THAT(to_text(report), !ContainsSubstring("Next cause") && !ContainsSubstring("Bottleneck"));
    report.profile->total.exposed[Stall::wait_ack] = 800'000;
    report.profile->utilization = {{"dram", 0.97}};
    CHECK_THAT(to_text(report),
               ContainsSubstring("Next cause  wait_ack, 44%") && ContainsSubstring("memory is busy 97%"));
}

TEST_CASE("errors come before the time, and a passed budget after it") {
    Report report = sample_profile();
    report.findings = {sample_findings().findings[0]};
    std::string text = to_text(report);
    CHECK(text.find("error: data-race") < text.find("Main cause"));
    CHECK_THAT(text, !ContainsSubstring("Occupancy"));
    CHECK_THAT(to_text(report, {.is_full = true}), ContainsSubstring("Occupancy"));
    report.findings[0].kind = "over-budget";
    text = to_text(report);
    CHECK(text.find("Main cause") < text.find("error: over-budget"));
    CHECK_THAT(text, ContainsSubstring("Occupancy"));
}

TEST_CASE("a long line is quoted to its end, and once for all its roles") {
    Report report = sample_findings();
    const std::string source =
        "out[get_global_id(0)] = tile[(get_local_size(0) - 1 - i) * STRIDE] + the_end;";
    report.findings[0].locations = {{"a.cl", 5, "write", source}, {"a.cl", 5, "read", source}};
    CHECK_THAT(to_text(report),
               ContainsSubstring("write, read    5 | out[") && ContainsSubstring("the_end;"));
}

TEST_CASE("SARIF holds paths as URIs and users' text as text") {
    Report report = sample_findings();
    report.findings[0].locations[0].file = (std::filesystem::current_path() / "my kernels/é#1.cl").string();
    report.findings[0].locations[0].source = "// </script> \"=1\"";
    report.findings[0].message = "table[1](x) {0}";
    const sim::report::Json result = sim::report::Json::parse(to_sarif(report))["runs"][0]["results"][0];
    const sim::report::Json& place = result["locations"][0]["physicalLocation"];
    CHECK(place["artifactLocation"]["uri"] == "my%20kernels/%C3%A9%231.cl");
    CHECK(place["region"]["snippet"]["text"] == "// </script> \"=1\"");
    CHECK_THAT(result["message"]["text"].get<std::string>(), StartsWith("table[1] (x) {{0}}"));
}

TEST_CASE("cells and markup stay text") {
    CHECK(sim::report::csv_line({"=1+1", " @a", "+x", "-2+3", "-2.5", "a,\"b\"", "x\ny", ""}) ==
          "'=1+1,' @a,'+x,'-2+3,-2.5,\"a,\"\"b\"\"\",\"x\ny\",\n");
    CHECK(sim::report::markup_text("</script>&\"'") == "&lt;/script&gt;&amp;&quot;&#39;");
}

TEST_CASE("numbers keep three digits across units") {
    CHECK(sim::report::compact(9'999) == "9,999");
    CHECK(sim::report::compact(12'345) == "12.3k");
    CHECK(sim::report::compact(999'999) == "1.00M");
    CHECK(sim::report::duration_text(2.41e-5) == "24.1 us");
    CHECK(sim::report::duration_text(1234) == "1234 s");
    CHECK(sim::report::percent(0.001) == "<1%");
}

} // namespace
} // namespace stagesim::tests
