use std::io::{self, Write};

use mercer_core::{Error, Result, Rows};
use mercer_kernels::Kernel;
use mercer_svm::joint_support;

use super::{LibsvmOptions, Svm, number, write_line};
use crate::models::pairs;
use crate::units::Units;
use crate::{Facts, Pipeline};

/// A model that is ready to write in LIBSVM's format.
#[derive(Debug)]
pub struct LibsvmModel<'a> {
    pub(super) pipeline: &'a Pipeline,
    /// Each class's name and label.
    pub(super) classes: Option<Vec<(String, i32)>>,
    kind: &'static str,
    kernel: String,
    /// Minus each machine's intercept.
    rho: Vec<f64>,
    /// By class.
    vectors: Vec<Vector>,
}

/// A support vector of some class, with its coefficient against each of the other classes.
#[derive(Debug)]
struct Vector {
    class: usize,
    coefficients: Vec<f64>,
    features: Vec<f64>,
}

impl<'a> LibsvmModel<'a> {
    pub(super) fn new(
        pipeline: &'a Pipeline,
        svm: &Svm<'_>,
        options: LibsvmOptions,
    ) -> Result<Self> {
        let kernel = kernel_lines(svm.kernel)?;
        let names = pipeline.model.predictor().classes();
        let classes = names.map(|names| labelled(&names, options)).transpose()?;
        let count = classes.as_ref().map_or(2, Vec::len);
        // LIBSVM's positive decision is a vote for the earlier class, where ours is for the later.
        let sign = if classes.is_some() { -1.0 } else { 1.0 };
        let vector = |features| Vector { class: 0, coefficients: vec![0.0; count - 1], features };
        let kept = svm.vectors.map(Rows::from);
        let mut vectors: Vec<_> =
            kept.iter().flat_map(|rows| (0..rows.len()).map(|row| vector(rows.row(row)))).collect();
        let (support, mut rho) = (joint_support(svm.machines), Vec::new());
        let units = if options.prepared_rows { Units(None) } else { pipeline.steps.units() };

        // A machine sums over two classes' vectors, so each class but the first gets all the landmarks.
        let landmarks = svm.landmarks.map(|it| (Rows::from(it.rows()), it.coefficients()));
        if let Some((rows, _)) = landmarks {
            let copy =
                |class| (0..rows.len()).map(move |row| Vector { class, ..vector(rows.row(row)) });
            vectors.extend((1..count).flat_map(copy));
        }

        for (index, (machine, [earlier, later])) in
            svm.machines.iter().zip(pairs(count)).enumerate()
        {
            let place = |vector: &mut Vector, beta: f64| {
                let (class, slot) = if sign * beta < 0.0 && classes.is_some() {
                    (later, earlier)
                } else {
                    (earlier, later - 1)
                };
                (vector.class, vector.coefficients[slot]) = (class, sign * beta);
            };
            let mut intercept = machine.intercept();
            if let Some((rows, coefficients)) = landmarks {
                let copy = vectors[(later - 1) * rows.len()..].iter_mut();
                for (vector, beta) in copy.zip(coefficients.col(index).iter()) {
                    vector.coefficients[earlier] = sign * beta;
                }
            } else if kept.is_some() {
                for (row, &beta) in machine.support().iter().zip(machine.coefficients()) {
                    place(&mut vectors[support.partition_point(|other| other < row)], beta);
                }
            } else {
                // A plane's normal serves as its one support vector.
                let weights = machine.weights().expect("a linear machine has them");
                let (slopes, shifted) = units.linear(&weights, intercept);
                let mut normal = vector(slopes);
                intercept = shifted;
                place(&mut normal, 1.0);
                vectors.push(normal);
            }
            rho.push(-sign * intercept);
        }
        vectors.sort_by_key(|vector| vector.class);
        Ok(Self { pipeline, classes, kind: svm.kind, kernel, rho, vectors })
    }

    /// Writes the model file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "svm_type {}\n{}", self.kind, self.kernel)?;
        writeln!(out, "nr_class {}", self.classes.as_ref().map_or(2, Vec::len))?;
        write!(out, "total_sv {}\nrho ", self.vectors.len())?;
        write_line(out, &self.rho, &[])?;
        if let Some(classes) = &self.classes {
            let size =
                |class| self.vectors.iter().filter(|vector| vector.class == class).count() as f64;
            write!(out, "label ")?;
            write_line(out, &Vec::from_iter(classes.iter().map(|&(_, label)| label.into())), &[])?;
            write!(out, "nr_sv ")?;
            write_line(out, &Vec::from_iter((0..classes.len()).map(size)), &[])?;
        }
        writeln!(out, "SV")?;
        self.vectors.iter().try_for_each(|it| write_line(out, &it.coefficients, &it.features))
    }

    /// What its feature indices, from 1, and its labels stand for.
    pub fn facts(&self) -> Result<Facts> {
        let (classes, labels): (Option<Vec<_>>, Option<Vec<_>>) =
            self.classes.clone().map(|classes| classes.into_iter().unzip()).unzip();
        Ok(Facts::default()
            .with("model", self.pipeline.model.name())
            .with("features", self.pipeline.steps.names()?)
            .with("classes", classes)
            .with("labels", labels)
            .with("support_vectors", self.vectors.len()))
    }
}

fn kernel_lines(kernel: &Kernel) -> Result<String> {
    match *kernel {
        Kernel::Linear => Ok("kernel_type linear".into()),
        Kernel::Polynomial { degree, gamma: Some(gamma), coef0 } => Ok(format!(
            "kernel_type polynomial\ndegree {degree}\ngamma {}\ncoef0 {}",
            number(gamma),
            number(coef0)
        )),
        Kernel::Rbf { gamma: Some(gamma) } => {
            Ok(format!("kernel_type rbf\ngamma {}", number(gamma)))
        }
        Kernel::Precomputed => Err(Error::Input(
            "a model with --kernel precomputed cannot be exported: LIBSVM wants such rows in a layout of its own".into(),
        )),
        _ => Err(Error::Input(
            "LIBSVM has no laplacian kernel; fit with --kernel rbf, poly or linear".into(),
        )),
    }
}

fn labelled(classes: &[String], options: LibsvmOptions) -> Result<Vec<(String, i32)>> {
    if options.number_classes {
        return Ok(classes.iter().cloned().zip(0..).collect());
    }
    let mut taken = std::collections::HashSet::new();
    let label = |name: &String| match name.parse::<f64>().map(|value| (value, value as i32)) {
        Ok((value, label)) if f64::from(label) == value && taken.insert(label) => {
            Ok((name.clone(), label))
        }
        _ => Err(Error::Input(format!(
            "LIBSVM's classes are 32-bit integers, and {name:?} is not one; --number-classes writes \
             them as 0, 1 and so on, in the order that `mercer show` lists them"
        ))),
    };
    classes.iter().map(label).collect()
}
