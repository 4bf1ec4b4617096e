import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { CheckTally, Scorecard, ScoredGroup } from '#core/api';
import { pages } from '../address.js';
import { useScorecard } from '../api/checks.js';
import { PageHeading } from '../ui/controls.js';
import { EntityLink } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Loaded } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import './checks.css';

const GROUPINGS = { domains: 'Domain', owners: 'Owner' };

export default function ChecksPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Checks">
        Rules that assets should meet. They refuse no write. Choose a count to see its assets.
      </PageHeading>
      <Loaded query={useScorecard()}>
        {(scorecard) =>
          scorecard.checks.length > 0 ? (
            <Scores scorecard={scorecard} />
          ) : (
            <Empty icon={ListChecks} title="The model has no checks">
              <p>
                Declare some in a model folder, or try the examples with <code>--models examples/checks</code>.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Scores({ scorecard }: { scorecard: Scorecard }): ReactNode {
  return (
    <>
      <p className="strong">
        {scorecard.passed.toLocaleString()} of {counted(scorecard.assets, 'asset')} passed every check
      </p>
      <div className="panel scorecard">
        <table aria-label="By check">
          <TableHead headings={['Check', 'Assets', 'Passed', 'Failures']} />
          <tbody>
            {scorecard.checks.map((check) => (
              <tr key={check.name}>
                <td>
                  <p className="strong">{check.description}</p>
                  <p className="muted small">
                    For <code>{check.for}</code>
                    {check.must && (
                      <>
                        , must match <code>{check.must}</code>
                      </>
                    )}
                  </p>
                  {check.error && <p className="failed small">Could not be run: {check.error}</p>}
                </td>
                <Totals tally={check} />
                <Failures tally={check} check={check.name} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Groups scorecard={scorecard} field="domains" />
      <Groups scorecard={scorecard} field="owners" />
      {scorecard.truncated && <p className="notice">Domains or owners with fewer failures are left out.</p>}
    </>
  );
}

function Groups({ scorecard, field }: { scorecard: Scorecard; field: keyof typeof GROUPINGS }): ReactNode {
  const { checks, [field]: groups } = scorecard;
  const noun = GROUPINGS[field].toLowerCase();
  const filterOf = ({ urn }: ScoredGroup): string => (urn ? `${field}:${urn}` : `-${field}:*`);
  if (groups.length === 0) return null;
  return (
    <section className="stack tight">
      <h2>By {noun}</h2>
      <div className="panel scorecard">
        <table aria-label={`By ${noun}`}>
          <TableHead
            headings={[GROUPINGS[field], 'Assets', 'Passed', ...checks.map(({ description }) => description)]}
          />
          <tbody>
            {groups.map((group) => (
              <tr key={group.urn ?? ''}>
                <td>{group.urn ? <EntityLink urn={group.urn} /> : <span className="muted">No {noun}</span>}</td>
                <Totals tally={group} />
                {checks.map(({ name }, at) => (
                  <Failures key={name} tally={group.checks[at]} check={name} among={filterOf(group)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

/** The share is rounded down, so that 100% means all. */
function Totals({ tally: { assets, passed } }: { tally: CheckTally }): ReactNode {
  return (
    <>
      <td>{assets.toLocaleString()}</td>
      <td className="nowrap">
        {assets > 0 && (
          <>
            <progress value={passed} max={assets} aria-hidden /> {Math.floor((100 * passed) / assets)}%
          </>
        )}
      </td>
    </>
  );
}

function Failures({ tally, check, among }: { tally?: CheckTally; check: string; among?: string }): ReactNode {
  if (!tally?.assets) return <td className="muted">Does not apply</td>;
  const linkTo = (field: string): string => pages.search({ filter: [`${field}:${check}`, ...(among ? [among] : [])] });
  return (
    <td>
      <div className="row wrap">
        {tally.passed === tally.assets && <span className="badge good">All passed</span>}
        {tally.failed > 0 && (
          <Link className="badge danger" to={linkTo('failedChecks')}>
            {tally.failed.toLocaleString()} failed
          </Link>
        )}
        {tally.errored > 0 && (
          <Link className="badge warning" to={linkTo('erroredChecks')}>
            {tally.errored.toLocaleString()} not checked
          </Link>
        )}
      </div>
    </td>
  );
}
