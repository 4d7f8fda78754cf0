"""The settings of fuzz_inputs.c; see run.py."""

MAX_LENGTH = 1024
QUICK_RUNS = 20_000


def seeds():
    return [b"\xef\xbb\xbf# passes\r\na.frag -DTAPS=9 -D HALF -I ../inc\r\n\r\n"
            b"'b c.hlsl' -S ps -e A -eB",
            b'-Scomp "x.glsl" --spec 3=true --spec=1=0.5 --entry=Main --stage cs # last\n',
            b"-t gfx900 -I inc -DA={0,1} --lang hlsl\np/**/'*'?.comp -e {A,B} --spec 1={2,3} "
            b"--weight 0.25 --budget 3 --assume p.n=8\n",
            b"dxc -spirv -T {profile}_6_6 -E {entry} -S{stage} '{input}' -Fo {output} -DX={1}"]
