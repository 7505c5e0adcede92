package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.cli.internal.pipeline.PipelineText;
import dev.tapline.data.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest extends CommandFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0123",
                "1e5",
                "1.50",
                "NO",
                "12:30",
                "2024-01-31",
                "0x1F",
                "-0",
                "0.00000001",
                "1_000",
                "12345678901234567890123"
            })
    void aValueKeepsItsSpelling(String typed) {
        Json value = read("a: " + typed).get("a");

        assertThat(value instanceof Json.Str text ? text.value() : value.toString())
                .isEqualTo(typed);
    }

    @Test
    void numbersFlagsAndNullsHaveTheirTypesUnlessQuoted() {
        assertThat(read("a: [5432, -1.5, true, False, ~, '5432', \"true\"]").get("a"))
                .hasToString(json("[5432,-1.5,true,false,null,'5432','true']"));
    }

    @Test
    void aVariableIsOneValueWhateverItHolds() {
        environment.putAll(Map.of("SECRET", "a: b, }\n# $1 \\ ${PORT}", "PORT", "5439"));

        Json.Obj values = read("a: { password: ${SECRET}, port: ${PORT}, url: 'x:${PORT}', text: $${PORT} } # ${UNSET}")
                .objectAt("a");

        assertThat(values.get("password").asText()).isEqualTo(environment.get("SECRET"));
        assertThat(values.without("password")).hasToString(json("{'port':5439,'url':'x:5439','text':'${PORT}'}"));
    }

    @Test
    void readsJsonAnchorsAndWhatWindowsSaves() {
        environment.put("A", "1");

        assertThat(PipelineText.read(write("p.json", json("{\n\t'a': ['${A}']\n}")), environment))
                .hasToString(json("{'a':['1']}"));
        assertThat(read("\uFEFFa: &aws\r\n  region: x\r\nb:\r\n  <<: *aws\r\n  key: y\r\n")
                        .objectAt("b")
                        .members())
                .containsOnlyKeys("region", "key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                      | it is empty
            just words                              | has the keys tap and target
            'a: 1\\nb: [hunter2'                    | line 2 is not valid YAML
            'a:\\n\tb: hunter2'                     | line 2 is not valid YAML
            'a: 1\\na: hunter2'                     | the key at line 2 is given twice
            'a: ${UNSET}'                           | the environment variable UNSET is not set
            'a: ${A:-hunter2}'                      | with no default
            'a: &a [*a]'                            | past the limit
            'tap: { type: s4 }'                     | tap.type is not known. Did you mean "s3"?
            'tap: { type: s3 }'                     | target.type is required
            'tap: { type: process, command: a b }'  | tap.command must be a list
            'stat: { type: file }'                  | stat is not a setting. Did you mean "state"?
            'state:'                                | state.type is required
            'select: { a: { exlude: [b] } }'        | select.a.exlude is not a setting
            'select: []'                            | select must name a stream
            'retry: { max_delay: soon }'            | retry.max_delay must be a time
            """)
    void aMistakeIsNamedWithoutQuotingAValue(String pipeline, String message) {
        assertThat(sync(pipeline.replace("\\n", "\n")).failedWith(2))
                .contains(message, "pipeline.yml")
                .doesNotContain("hunter2");
    }

    private Json.Obj read(String yaml) {
        return PipelineText.read(write("p.yml", yaml), environment).asObject();
    }
}
