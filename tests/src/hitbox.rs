//! Whether an attack lands.

/// HIT_TEST's eleven words: X, altitude, Z, facing, grab distance, x, y, width, height, z1, z2.
pub type Body = [i16; 11];

struct Placed {
    centre: i32,
    depth: i32,
    across: [i32; 2],
    down: [i32; 2],
}

fn place(body: Body, is_attacker: bool) -> Placed {
    let [at_x, altitude, at_z, facing, grab, x, y, width, height, z1, z2] = body.map(i32::from);
    let (centre, depth) = if z2 > z1 {
        (at_z + z1 + (z2 - z1) / 2, (z2 - z1) / 2)
    } else if is_attacker && z1 == 0 {
        (at_z, grab / 3 + 1)
    } else {
        (at_z, z1)
    };
    let across = if facing == 0 { [at_x + x, at_x + width] } else { [at_x - width, at_x - x] };
    Placed { centre, depth, across, down: [y, height].map(|edge| centre - altitude + edge) }
}

fn middle([start, end]: [i32; 2], [other_start, other_end]: [i32; 2]) -> Option<i16> {
    let sum = start.max(other_start) + end.min(other_end);
    (start <= other_end && other_start <= end).then_some(sum.div_euclid(2) as i16)
}

/// The middle of the overlap, if there is contact.
pub fn contact(attacker: Body, target: Body) -> Option<(i16, i16)> {
    let (attacker, target) = (place(attacker, true), place(target, false));
    if (attacker.centre - target.centre).abs() > attacker.depth + target.depth + 1 {
        return None;
    }
    middle(attacker.across, target.across).zip(middle(attacker.down, target.down))
}
